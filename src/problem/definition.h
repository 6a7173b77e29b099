#include "problem/problem.h"
