// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERTEXT_HPP
#define SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERTEXT_HPP

#include "heapsampler/utilities/heapSamplerBuffer.hpp"
#include "memory/allStatic.hpp"

class Klass;
class Method;

namespace heapsampler {

// The one place where names get the form that people read. Input may be in UTF-8 or in the
// JVM's modified UTF-8; whatever is valid in neither becomes U+FFFD.
class Text : AllStatic {
public:
  static void append_utf8(Buffer& out, const char* text, size_t length);
  static void append_utf8(Buffer& out, const char* text) { append_utf8(out, text, strlen(text)); }
  static void append_modified_utf8(Buffer& out, const char* text);

  // "[[Ljava/lang/String;" becomes "java.lang.String[][]". A hidden class loses its address.
  static void append_class(Buffer& out, const char* signature);
  static void append_class(Buffer& out, const Klass* klass);
  // "java.util.ArrayList.grow"
  static void append_method(Buffer& out, const char* class_signature, const char* name);
  static void append_method(Buffer& out, const Method* method);
  // "java/util/ArrayList.java"
  static void append_source_path(Buffer& out, const char* class_signature, const char* source_file);

  // In UTC: "2027-01-02T12:00:00.123Z", or for a file's name "2027-01-02_12-00-00-123".
  static void append_time(Buffer& out, jlong millis, bool for_file = false);

  // Lines of 76 characters.
  static void append_base64(Buffer& out, const Buffer& bytes);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERTEXT_HPP
