#include "support/isa.hpp"

#include <algorithm>
#include <array>

#include "support/dispatch.hpp"
#include "support/error.hpp"

namespace support {
namespace {

constexpr std::array<Isa, 5> kVectorIsas = {{
    {"avx512", "avx512-icelake", HWY_AVX3_DL},
    {"avx512", "avx512-skylake", HWY_AVX3},
    {"avx2", "avx2", HWY_AVX2},
    {"sse4", "sse4", HWY_SSE4},
    {"neon", "neon", HWY_NEON},
}};

}  // namespace

std::vector<Isa> supported_isas() {
  // Asked once: the CPUID instruction traps in a virtual machine.
  static const std::int64_t targets = hwy::SupportedTargets() & HWY_TARGETS;
  std::vector<Isa> isas;
  for (const Isa& isa : kVectorIsas)
    if (isa.target & targets) isas.push_back(isa);
  isas.push_back({"scalar", "scalar", HWY_TARGETS & (HWY_EMU128 | HWY_SCALAR)});
  return isas;
}

Isa choose_isa(std::string_view family) {
  const std::vector<Isa> isas = supported_isas();
  for (const Isa& isa : isas)
    if (family == "auto" || family == isa.family) return isa;
  if (std::ranges::find(kVectorIsas, family, &Isa::family) != kVectorIsas.end())
    refuse("this CPU cannot run {}; its best instruction set is {}", family, isas.front().family);
  refuse("unknown instruction set {}; choose auto, avx512, avx2, sse4, neon or scalar",
         quote(family));
}

}  // namespace support
