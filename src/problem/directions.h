#include "problem/task.h"
