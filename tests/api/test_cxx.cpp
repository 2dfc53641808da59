// The header compiles as C++, and its functions link from there.
#include <spmd/spmd.h>

#include <memory>
#include <string>

int main()
{
    const std::unique_ptr<spmd_context, decltype(&spmd_context_destroy)> context(
        spmd_context_create(), spmd_context_destroy);
    const std::string text = "func.func private @declared(i32)";
    spmd_module *parsed = spmd_module_parse(context.get(), "text", text.data(), text.size());
    std::string printed;
    const auto append = [](void *user, const char *bytes, size_t length) {
        static_cast<std::string *>(user)->append(bytes, length);
        return true;
    };
    const spmd_status status = spmd_module_print(parsed, 0, append, &printed);
    return status == SPMD_OK && printed.find(text) != std::string::npos ? 0 : 1;
}
