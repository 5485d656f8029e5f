// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/utilities/heapSamplerText.hpp"
#include "memory/resourceArea.hpp"
#include "oops/instanceKlass.hpp"
#include "oops/method.hpp"
#include "runtime/os.hpp"
#include "runtime/signature.hpp"

namespace heapsampler {

static const uint32_t replacement_character = 0xfffd;

static bool is_surrogate(uint32_t c) { return c >= 0xd800 && c <= 0xdfff; }

// Reads one sequence of 1 to 4 bytes, which may be half of a surrogate pair.
static uint32_t read_sequence(const u1*& at, const u1* end) {
  const uint32_t first = *at++;
  if (first < 0x80) {
    return first;
  }
  const int following = first >= 0xf8 ? 0 : first >= 0xf0 ? 3 : first >= 0xe0 ? 2 : first >= 0xc0 ? 1 : 0;
  uint32_t c = first & (0x3f >> following);
  for (int i = 0; i < following; i++) {
    if (at == end || (*at & 0xc0) != 0x80) {
      return replacement_character;
    }
    c = c << 6 | (*at++ & 0x3f);
  }
  // This also covers the modified form of U+0000, which no string here can hold.
  return c < 0x80 || following == 0 || c > 0x10ffff ? replacement_character : c;
}

template <typename F>
static void for_each_character(const char* text, size_t length, F f) {
  const u1* const end = (const u1*)text + length;
  for (const u1* at = (const u1*)text; at < end;) {
    uint32_t c = read_sequence(at, end);
    if (is_surrogate(c)) {
      const u1* after_low = at;
      const uint32_t low = c < 0xdc00 && at < end ? read_sequence(after_low, end) : 0;
      const bool is_pair = is_surrogate(low) && low >= 0xdc00;
      c = is_pair ? 0x10000 + ((c - 0xd800) << 10) + (low - 0xdc00) : replacement_character;
      at = is_pair ? after_low : at;
    }
    f(c);
  }
}

static void write_sequence(Buffer& out, uint32_t c) {
  const int following = c >= 0x10000 ? 3 : c >= 0x800 ? 2 : c >= 0x80 ? 1 : 0;
  out.append((char)(following == 0 ? c : (0xff80 >> following | c >> 6 * following) & 0xff));
  for (int i = following - 1; i >= 0; i--) {
    out.append((char)(0x80 | (c >> 6 * i & 0x3f)));
  }
}

void Text::append_utf8(Buffer& out, const char* text, size_t length) {
  for_each_character(text, length, [&](uint32_t c) { write_sequence(out, c); });
}

void Text::append_modified_utf8(Buffer& out, const char* text) {
  // A printed profile is megabytes of ASCII.
  size_t plain = 0;
  while ((u1)text[plain] - 1u < 0x7f) {
    plain++;
  }
  out.append(text, plain);
  for_each_character(text + plain, strlen(text + plain), [&](uint32_t c) {
    if (c >= 0x10000) {
      write_sequence(out, 0xd800 + ((c - 0x10000) >> 10));
      c = 0xdc00 + (c & 0x3ff);
    }
    write_sequence(out, c);
  });
}

// The VM ends a hidden class's name with "+0x" and its address in 16 digits. A class from an archive has a
// serial number there, which counts up from 0x800000000. A signature has '.' for the '+', unless it is an array's.
static size_t length_without_address(const char* name, size_t length) {
  const size_t least_digits = 7;
  size_t start = length;
  while (start > 0 && strchr("0123456789abcdef", name[start - 1]) != nullptr) {
    start--;
  }
  const bool is_address = length - start >= least_digits && start > 3 &&
                          (strncmp(name + start - 3, ".0x", 3) == 0 || strncmp(name + start - 3, "+0x", 3) == 0);
  return is_address ? start - 3 : length;
}

void Text::append_class(Buffer& out, const char* signature) {
  const size_t dimensions = strspn(signature, "[");
  const char* const element = signature + dimensions;
  if (*element == JVM_SIGNATURE_CLASS) {
    for_each_character(element + 1, length_without_address(element + 1, strlen(element) - 2),
                       [&](uint32_t c) { write_sequence(out, c == '/' ? '.' : c); });
  } else {
    out.append(type2name(Signature::basic_type(*element)));
  }
  for (size_t i = 0; i < dimensions; i++) {
    out.append("[]");
  }
}

void Text::append_class(Buffer& out, const Klass* klass) {
  ResourceMark rm;
  append_class(out, klass->signature_name());
}

void Text::append_method(Buffer& out, const char* class_signature, const char* name) {
  append_class(out, class_signature);
  out.append('.');
  append_utf8(out, name);
}

void Text::append_method(Buffer& out, const Method* method) {
  ResourceMark rm;
  append_method(out, method->method_holder()->signature_name(), method->name()->as_C_string());
}

void Text::append_source_path(Buffer& out, const char* class_signature, const char* source_file) {
  if (const char* const last_slash = strrchr(class_signature, '/')) {
    append_utf8(out, class_signature + 1, last_slash - class_signature);
  }
  append_utf8(out, source_file);
}

void Text::append_time(Buffer& out, jlong millis, bool for_file) {
  const time_t seconds = (time_t)(millis / MILLIUNITS);
  struct tm time = {};
  os::gmtime_pd(&seconds, &time);
  out.print(for_file ? "%04d-%02d-%02d_%02d-%02d-%02d-%03d" : "%04d-%02d-%02dT%02d:%02d:%02d.%03dZ",
            time.tm_year + 1900, time.tm_mon + 1, time.tm_mday, time.tm_hour, time.tm_min, time.tm_sec,
            (int)(millis % MILLIUNITS));
}

void Text::append_base64(Buffer& out, const Buffer& bytes) {
  const char* const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const size_t bytes_per_line = 57;
  const u1* const in = (const u1*)bytes.text();
  for (size_t i = 0; i < bytes.length(); i += 3) {
    const size_t count = MIN2(bytes.length() - i, (size_t)3);
    const uint32_t bits = in[i] << 16 | (count > 1 ? in[i + 1] << 8 : 0) | (count > 2 ? in[i + 2] : 0);
    const char group[] = {digits[bits >> 18], digits[bits >> 12 & 63], count > 1 ? digits[bits >> 6 & 63] : '=',
                          count > 2 ? digits[bits & 63] : '=', '\n'};
    out.append(group, (i + 3) % bytes_per_line == 0 || i + 3 >= bytes.length() ? 5 : 4);
  }
}

} // namespace heapsampler
