/* The texts of examples/rules/, which the build embeds. */
#ifndef SPMD_TOOLS_RULE_EXAMPLES_H
#define SPMD_TOOLS_RULE_EXAMPLES_H

extern const char example_collective_order_faulty[], example_collective_order_mended[];
extern const char example_collective_argument_faulty[], example_collective_argument_mended[];
extern const char example_deadlock_faulty[], example_deadlock_mended[];
extern const char example_message_faulty[], example_message_mended[];
extern const char example_request_faulty[], example_request_mended[];
extern const char example_invalid_argument_faulty[], example_invalid_argument_mended[];
extern const char example_lifecycle_faulty[], example_lifecycle_mended[];
extern const char example_incomplete_faulty[], example_incomplete_mended[];

#endif
