// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/pprof/heapSamplerProfileFields.hpp"
#include "heapsampler/pprof/heapSamplerProfileWriter.hpp"
#include "heapsampler/utilities/heapSamplerLocks.hpp"
#include "heapsampler/utilities/heapSamplerText.hpp"

namespace heapsampler {

// So much is encoded before it is compressed.
static const size_t piece_size = 256 * K;

ProfileWriter::ProfileWriter(const ProfileLayout& layout, ProfileOutput output) :
  _layout(layout),
  _gzip(output.bytes),
  _is_cancelled(output.is_cancelled),
  _lacks_comments(false),
  _memory(Memory::transient),
  _strings(_memory),
  _locations(_memory, _strings, _profile) {
  assert_holds_up_no_safepoint();
  assert(layout.label_count <= most_labels && layout.default_sample_type < layout.sample_type_count, "not a layout");
  for (uint i = 0; i < layout.label_count; i++) {
    const ProfileLayout::Field& label = layout.labels[i];
    _labels[i] = {_strings.id(label.name), label.unit == nullptr ? 0 : _strings.id(label.unit)};
  }
}

void ProfileWriter::write_value_type(int field, ProfileLayout::Field type) {
  _part.number(value_type_type, _strings.id(type.name));
  _part.number(value_type_unit, _strings.id(type.unit));
  _profile.take(field, _part);
}

bool ProfileWriter::begin(uint64_t period, jlong epoch_nanos, jlong duration_nanos) {
  if (_memory.ran_short()) {
    return false;
  }
  for (uint i = 0; i < _layout.sample_type_count; i++) {
    write_value_type(profile_sample_type, _layout.sample_types[i]);
  }
  _profile.number(profile_default_sample_type, _strings.id(_layout.sample_types[_layout.default_sample_type].name));
  write_value_type(profile_period_type, _layout.period_type);
  _profile.number(profile_period, period);
  _profile.number(profile_time_nanos, epoch_nanos);
  _profile.number(profile_duration_nanos, duration_nanos);
  _locations.write_mapping();
  _profile.number(profile_comment, _strings.id("heapsampler_format: 1"));
  return true;
}

void ProfileWriter::add_comments(const Facts& facts) {
  _lacks_comments |= facts.has_failed();
  facts.for_each([&](const char* fact) {
    Text::append_utf8(_strings.draft(), fact);
    _profile.number(profile_comment, _strings.take_draft());
  });
}

void ProfileWriter::begin_row(const uint32_t* locations, uint depth, const int64_t* values) {
  for (uint i = depth; i > 0; i--) {
    _part.varint(locations[i - 1]);
  }
  _row.take(sample_location_id, _part);
  for (uint i = 0; i < _layout.sample_type_count; i++) {
    _part.varint(values[i]);
  }
  _row.take(sample_value, _part);
}

void ProfileWriter::add_number(uint label, uint64_t value) {
  assert(label < _layout.label_count && _layout.labels[label].unit != nullptr, "not a label with a number");
  _part.number(label_key, _labels[label].key);
  _part.number(label_num, value);
  _part.number(label_num_unit, _labels[label].unit);
  _row.take(sample_label, _part);
}

void ProfileWriter::add_string(uint label, uint32_t string) {
  assert(label < _layout.label_count && _layout.labels[label].unit == nullptr, "not a label with a text");
  _part.number(label_key, _labels[label].key);
  _part.number(label_str, string);
  _row.take(sample_label, _part);
}

void ProfileWriter::end_row() {
  _profile.take(profile_sample, _row);
  compress_full_piece();
}

void ProfileWriter::compress_full_piece() {
  if (_profile.length() >= piece_size) {
    _gzip.append(_profile, false /* is_last */);
    _profile.clear();
  }
}

bool ProfileWriter::wants_more() const {
  return !_gzip.has_failed() && (_is_cancelled == nullptr || !Atomic::load(_is_cancelled));
}

bool ProfileWriter::finish() {
  if (!wants_more()) {
    return false;
  }
  for (uint32_t id = 0; id < _strings.count(); id++) {
    compress_full_piece();
    _profile.bytes(profile_string_table, _strings[id], strlen(_strings[id]));
  }
  _gzip.append(_profile, true /* is_last */);
  return !_gzip.has_failed() && !_memory.ran_short() && !_lacks_comments && !_row.has_failed() && !_part.has_failed() &&
         !_strings.has_failed() && !_locations.has_failed();
}

} // namespace heapsampler
