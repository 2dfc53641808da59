#include "lowering/threads.h"
