// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PROFILE_HEAPSAMPLERPPROF_HPP
#define SHARE_HEAPSAMPLER_PROFILE_HEAPSAMPLERPPROF_HPP

#include "heapsampler/profile/heapSamplerGzip.hpp"
#include "heapsampler/profile/heapSamplerProtobuf.hpp"
#include "heapsampler/profile/heapSamplerRows.hpp"
#include "heapsampler/profile/heapSamplerStatus.hpp"
#include "heapsampler/utilities/heapSamplerStrings.hpp"

// Writes a snapshot as a gzipped pprof profile. The field numbers are those of pprof's profile.proto.
class HeapSampler::Pprof : public StackObj, private Rows::Reader {
  const Snapshot& _snapshot;
  const Names& _names;
  Gzip _gzip;
  const volatile bool* const _is_cancelled;

  Memory _memory;
  Strings _strings;
  Strings _folder_packages;
  Blocks<uint64_t> _functions; // the hash of each one's text; ids count from 1
  Blocks<uint64_t> _addresses; // likewise for locations
  Index _function_index;
  Index _location_index;

  // By the ids in Names, and 0 until first used.
  uint32_t* _location_of_frame;
  uint32_t* _function_of_method;
  uint32_t* _string_of_class;

  struct {
    uint32_t klass, bytes, rate, age, milliseconds, path, path_objects, thread, thread_id, id;
  } _words;

  Protobuf _profile;
  Protobuf _sample;
  Protobuf _message;
  Protobuf _inner;
  Protobuf _packed;
  Buffer _text;

  uint32_t string(const char* utf8);
  uint32_t take_text();
  uint32_t function(uint32_t name, uint32_t system_name, uint32_t file);
  void note_folder_package(const char* class_signature);
  uint32_t method_function(uint32_t method);
  uint32_t add_location(uint32_t frame);
  uint32_t class_string(uint32_t klass);
  void value_type(int field, const char* type, const char* unit);
  void text_label(uint32_t key, uint32_t value);
  void number_label(uint32_t key, uint64_t value, uint32_t unit);
  void write_header();
  void read(const Rows::Row& row) override;
  bool wants_more() const override;
  void compress_full_piece();

public:
  // Gzip::prepare() must have succeeded. Unless `is_cancelled` is null, another thread may set it to end the work.
  Pprof(const Snapshot& snapshot, Buffer& out, const volatile bool* is_cancelled);
  ~Pprof();

  // False if there is no memory, or it was cancelled. `paths` may be null.
  bool write(const Status& comments, const Paths* paths);
};

#endif // SHARE_HEAPSAMPLER_PROFILE_HEAPSAMPLERPPROF_HPP
