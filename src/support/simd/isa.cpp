#include "support/simd/isa.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "support/error.hpp"
#include "support/simd/dispatch.hpp"

namespace nqueens::support {
namespace {

// Highway's SSE4 and all above it need AES, as does its NEON. The last of each kind does without.
constexpr std::array<Isa, 8> kIsas = {{
    {"avx512", "avx512-icelake", HWY_AVX3_DL},
    {"avx512", "avx512-skylake", HWY_AVX3},
    {"avx2", "avx2", HWY_AVX2},
    {"sse4", "sse4", HWY_SSE4},
    {"ssse3", "ssse3", HWY_SSSE3},
    {"neon", "neon", HWY_NEON},
    {"neon", "neon-no-aes", HWY_NEON_WITHOUT_AES},
    {"scalar", "scalar", HWY_TARGETS & (HWY_EMU128 | HWY_SCALAR)},
}};

}  // namespace

std::vector<std::string_view> isa_names() {
  std::vector<std::string_view> names = {"auto"};
  for (const Isa& isa : kIsas)
    if (isa.family != names.back()) names.push_back(isa.family);
  return names;
}

std::vector<Isa> supported_isas() {
  // Asked once: the CPUID instruction traps in a virtual machine.
  static const std::int64_t targets = hwy::SupportedTargets() & HWY_TARGETS;
  std::vector<Isa> isas;
  for (const Isa& isa : kIsas)
    if ((isa.target & targets) || isa.family == "scalar") isas.push_back(isa);
  return isas;
}

Isa choose_isa(std::string_view family) {
  const std::vector<Isa> isas = supported_isas();
  for (const Isa& isa : isas)
    if (family == "auto" || family == isa.family) return isa;
  if (std::ranges::find(kIsas, family, &Isa::family) != kIsas.end())
    refuse("this CPU cannot run {}; its best instruction set is {}", family, isas.front().family);
  refuse("unknown instruction set {}; choose one of {}", quote(family),
         fmt::join(isa_names(), ", "));
}

}  // namespace nqueens::support
