// What most files include. scripts/lint.sh parses it once for them all.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <functional>
#include <future>
#include <map>
#include <numeric>
#include <random>
#include <ranges>
#include <set>
#include <sstream>

#include <boost/unordered/unordered_flat_map.hpp>
#include <fmt/format.h>
#include <fmt/ostream.h>
#include <fmt/ranges.h>

#ifdef FOR_TESTS
#include <gmock/gmock.h>
#endif
