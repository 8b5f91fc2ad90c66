#include "isa/rank_table.h"
