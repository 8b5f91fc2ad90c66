#include "results/csv.h"
