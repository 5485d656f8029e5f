// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/pprof/heapSamplerGzip.hpp"
#include "runtime/os.hpp"
#include "utilities/checkedCast.hpp"
#include "utilities/zipLibrary.hpp"

namespace heapsampler {

// Higher levels take several times as long to save a fifth of the size.
static const int level = 1;

struct DeflateFunctions {
  void* (*begin)(int level);
  void (*deflate)(void* stream, const char* piece, unsigned length, int is_last,
                  void (*write)(void*, const char*, size_t), void* context);
  void (*end)(void* stream);
};

// libzip must be loaded.
static const DeflateFunctions& functions() {
  auto find = [](const char* name) { return os::dll_lookup(ZipLibrary::handle(), name); };
  static const DeflateFunctions found = {CAST_TO_FN_PTR(decltype(found.begin), find("HeapSampler_DeflateBegin")),
                                         CAST_TO_FN_PTR(decltype(found.deflate), find("HeapSampler_Deflate")),
                                         CAST_TO_FN_PTR(decltype(found.end), find("HeapSampler_DeflateEnd"))};
  return found;
}

bool Gzip::prepare() {
  // Of the calls that load libzip, only this one does not end the VM if it cannot.
  size_t out_size;
  size_t work_size;
  return ZipLibrary::init_params(1, &out_size, &work_size, level) == nullptr && functions().begin != nullptr;
}

Gzip::Gzip(Buffer& out) : _out(out), _stream(functions().begin(level)), _has_failed(_stream == nullptr) {}

Gzip::~Gzip() {
  if (_stream != nullptr) {
    functions().end(_stream);
  }
}

void Gzip::append(const Buffer& piece, bool is_last) {
  _has_failed |= piece.has_failed();
  if (!has_failed()) {
    auto write = [](void* out, const char* bytes, size_t count) { static_cast<Buffer*>(out)->append(bytes, count); };
    functions().deflate(_stream, piece.text(), checked_cast<unsigned>(piece.length()), is_last, write, &_out);
  }
}

} // namespace heapsampler
