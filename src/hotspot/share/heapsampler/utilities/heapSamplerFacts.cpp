// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/utilities/heapSamplerFacts.hpp"
#include "heapsampler/utilities/heapSamplerText.hpp"

namespace heapsampler {

void Facts::add(const char* key, const char* format, ...) {
  _facts.print("%s: ", key);
  va_list arguments;
  va_start(arguments, format);
  _facts.vprint(format, arguments);
  va_end(arguments);
  _facts.append('\0');
}

void Facts::add_time(const char* key, jlong millis) {
  Buffer time;
  Text::append_time(time, millis);
  add(key, "%s", time.text());
}

const char* Facts::value_of(const char* key) const {
  const size_t length = strlen(key);
  const char* value = nullptr;
  for_each([&](const char* fact) {
    if (strncmp(fact, key, length) == 0 && fact[length] == ':') {
      value = fact + length + strlen(": ");
    }
  });
  return value;
}

} // namespace heapsampler
