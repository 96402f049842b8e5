#include "common/analysis/steps.h"
