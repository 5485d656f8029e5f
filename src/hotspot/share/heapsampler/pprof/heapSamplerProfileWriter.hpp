// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PPROF_HEAPSAMPLERPROFILEWRITER_HPP
#define SHARE_HEAPSAMPLER_PPROF_HEAPSAMPLERPROFILEWRITER_HPP

#include "heapsampler/pprof/heapSamplerGzip.hpp"
#include "heapsampler/pprof/heapSamplerProfileLocations.hpp"
#include "heapsampler/utilities/heapSamplerFacts.hpp"

namespace heapsampler {

// What one kind of profile has in it.
struct ProfileLayout {
  struct Field {
    const char* name;
    const char* unit; // null for a label whose value is text
  };

  const Field* sample_types;
  uint sample_type_count;
  uint default_sample_type;
  Field period_type;
  const Field* labels;
  uint label_count;
};

// Where a profile goes.
struct ProfileOutput {
  Buffer& bytes;
  const volatile bool* is_cancelled; // unless this is null, another thread may set it to end the work
};

// Writes a gzipped pprof profile of any layout. Sample types and labels are given by their index in the layout.
// The calls are begin(), then add_comments() and rows in any order, then finish().
class ProfileWriter : public StackObj {
  struct LabelStrings {
    uint32_t key;
    uint32_t unit;
  };

  static const uint most_labels = 16;

  const ProfileLayout& _layout;
  Gzip _gzip;
  const volatile bool* const _is_cancelled;
  bool _lacks_comments;

  Protobuf _profile; // what has yet to be compressed
  Protobuf _row;
  Protobuf _part;

  Memory _memory;
  ProfileStrings _strings;
  ProfileLocations _locations;
  LabelStrings _labels[most_labels];

  void write_value_type(int field, ProfileLayout::Field type);
  void compress_full_piece();

public:
  // Gzip::prepare() must have succeeded.
  ProfileWriter(const ProfileLayout& layout, ProfileOutput output);

  // A lack of memory in any of these fails the profile.
  Memory& memory() { return _memory; }
  ProfileStrings& strings() { return _strings; }
  ProfileLocations& locations() { return _locations; }

  // False if there is no memory, and then nothing else may be called.
  bool begin(uint64_t period, jlong epoch_nanos, jlong duration_nanos);
  void add_comments(const Facts& facts);

  // A row is begin_row(), any labels, and end_row(). The locations come outermost first, and there is a value for each sample type.
  void begin_row(const uint32_t* locations, uint depth, const int64_t* values);
  void add_number(uint label, uint64_t value);
  void add_string(uint label, uint32_t string);
  void add_text(uint label, const char* utf8) { add_string(label, _strings.id(utf8)); }
  void end_row();

  // False once further rows would be in vain.
  bool wants_more() const;

  // False if there was no memory, or it was cancelled.
  bool finish();
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PPROF_HEAPSAMPLERPROFILEWRITER_HPP
