// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/native/heapSamplerNativeRecording.hpp"
#include "heapsampler/native/heapSamplerNativeRows.hpp"
#include "heapsampler/native/heapSamplerSources.hpp"
#include "heapsampler/sites/heapSamplerRounding.hpp"
#include "heapsampler/utilities/heapSamplerLocks.hpp"

namespace heapsampler {

static const ProfileLayout::Field sample_types[] = {
  {"alloc_objects", "count"}, {"alloc_space", "bytes"}, {"inuse_objects", "count"}, {"inuse_space", "bytes"}
};

static const ProfileLayout::Field labels[] = {
  {"source", nullptr}, {"bytes", "bytes"}, {"rate", "bytes"}, {"age", "milliseconds"}, {"thread", nullptr}, {"thread_id", "id"}
};

const ProfileLayout NativeRows::layout = {sample_types, type_count, inuse_space, {"space", "bytes"}, labels, ARRAY_SIZE(labels)};

static const uint32_t first_site = Sources::capacity;

NativeRows::NativeRows(NativeRecording& recording, jlong now_nanos) :
  _recording(recording),
  _now_millis(now_nanos / NANOSECS_PER_MILLISEC),
  _memory(Memory::transient),
  _groups(_memory),
  _group_index(_memory),
  _places(_memory) {}

bool NativeRows::add_to_group(const NativeSample& sample) {
  const uint64_t age = MAX2<jlong>(_now_millis - (jlong)sample.millis, 0);
  const bool has_stack = sample.site != NativeSample::no_stack;
  const Group key = {has_stack ? first_site + sample.site : (uint32_t)sample.source, (uint16_t)sample.level,
                     has_stack ? uint16_t{0} : StacklessTotals::size_range(sample.bytes), Rounding::age_range(age)};
  const uint64_t hash = Hash::of((uint64_t)key.place << 32 | key.level << 16 | key.size_range, key.age_range);
  uint32_t id = _group_index.find(hash, [&](uint32_t other) {
    const Group& group = _groups[other];
    return group.place == key.place && group.level == key.level && group.size_range == key.size_range && group.age_range == key.age_range;
  });
  if (id == Index::none && (id = _group_index.add(hash, _groups, key)) == Index::none) {
    return false;
  }
  const double weight = sample.weight(_recording.settings().rate);
  Group& group = _groups[id];
  group.allocations += weight;
  group.bytes += weight * (double)sample.bytes;
  group.age_sum += weight * (double)age;
  return true;
}

bool NativeRows::copy_places() {
  for (uint source = 0; source < first_site; source++) {
    if (!_places.append({0, 0, Hash::to_fraction(Hash::of(_recording.id(), source))})) {
      return false;
    }
  }
  const FairLock::Locker locker(_recording.lock());
  const Copyable<Sites::Site>& sites = _recording._sites.totals();
  for (uint32_t id = 0, count = sites.length(); id < count; id++) {
    if (!_places.append({sites[id].events, sites[id].amount, Rounding::offset_for(sites[id])})) {
      return false;
    }
    if (id % 4096 == 4095) {
      _recording.lock().let_waiters_in();
    }
  }
  return true;
}

// The places come last, so that they cover every sample that was met.
bool NativeRows::gather() {
  assert_holds_up_no_safepoint();
  Blocks<NativeSample> samples(_memory);
  for (uint stripe = 0; stripe < AddressTable::stripe_count(); stripe++) {
    bool has_memory = AddressTable::copy_stripe(stripe, _recording.tag(), samples);
    samples.for_each([&](const NativeSample& sample) {
      // One that is in a lane was taken after the profile began.
      has_memory = has_memory && (sample.site == NativeSample::in_lane || add_to_group(sample));
    });
    if (!has_memory) {
      return false;
    }
  }
  return copy_places();
}

void NativeRows::write(const Row& row, ProfileWriter& writer, ProfileNames& names) {
  const Sites& sites = _recording._sites;
  Labels place = {row.place, Names::other};
  if (row.place >= first_site) {
    uint32_t frames[max_depth + 1];
    place = sites.labels(row.place - first_site);
    names.begin_row(frames, sites.read_stack(row.place - first_site, frames), row.values);
  } else {
    Buffer name;
    name.print("[%s]", Sources::name(row.place));
    const uint32_t locations[] = {names.location_of(Names::no_java_frame),
                                  writer.locations().location_of_text(row.place == Sources::other ? Sources::name(row.place) : name.text())};
    writer.begin_row(locations, ARRAY_SIZE(locations), row.values);
  }
  writer.add_text(source_label, Sources::name(place.subject));
  writer.add_number(bytes_label, Rounding::nearest(row.mean_bytes));
  writer.add_number(rate_label, Statistics::rate_at_level(_recording.settings().rate, row.level));
  if (row.age_millis >= 0) {
    writer.add_number(age_label, row.age_millis);
  }
  if (_recording.settings().threads) {
    names.add_thread(thread_label, thread_id_label, place.thread);
  }
  writer.end_row();
}

void NativeRows::write_history(uint32_t place, const Place& totals, ProfileWriter& writer, ProfileNames& names) {
  if (totals.allocations > 0) {
    write({place, {Statistics::round_unbiased(totals.allocations, totals.rounding_offset), Rounding::nearest(totals.bytes), 0, 0},
           totals.bytes / totals.allocations, 0, -1}, writer, names);
  }
}

bool NativeRows::write(ProfileWriter& writer) {
  ProfileNames names(writer, _recording.names(), _recording.names().counts());
  if (writer.memory().ran_short()) {
    return false;
  }
  for (uint index = 0; index < StacklessTotals::capacity; index++) {
    const StacklessTotals::Entry entry = _recording._stackless.entry(index);
    write_history(entry.source, {entry.allocations, entry.bytes, Hash::to_fraction(Hash::of(~_recording.id(), index))}, writer, names);
  }
  for (uint32_t id = first_site; id < _places.length() && writer.wants_more(); id++) {
    write_history(id, _places[id], writer, names);
  }
  for (uint32_t id = 0; id < _groups.length() && writer.wants_more(); id++) {
    const Group& group = _groups[id];
    Place& place = _places[group.place];
    write({group.place, {0, 0, Rounding::add(place.live_allocations, group.allocations, place.rounding_offset), Rounding::add(place.live_bytes, group.bytes, 0.5)},
           group.bytes / group.allocations, group.level, Rounding::nearest(group.age_sum / group.allocations)}, writer, names);
  }
  names.add_comments();
  return true;
}

} // namespace heapsampler
