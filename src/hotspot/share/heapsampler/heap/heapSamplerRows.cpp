// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/heap/heapSamplerRows.hpp"
#include "heapsampler/sites/heapSamplerRounding.hpp"

namespace heapsampler {

static const ProfileLayout::Field sample_types[] = {
  {"alloc_objects", "count"}, {"alloc_space", "bytes"}, {"inuse_objects", "count"}, {"inuse_space", "bytes"},
  {"reachable_space", "bytes"}, {"recent_space", "bytes"}, {"survived_space", "bytes"}, {"peak_space", "bytes"}
};

static const ProfileLayout::Field labels[] = {
  {"class", nullptr}, {"bytes", "bytes"}, {"rate", "bytes"}, {"age", "milliseconds"},
  {"path", nullptr}, {"path_objects", nullptr}, {"thread", nullptr}, {"thread_id", "id"}
};

const ProfileLayout Rows::layout = {sample_types, type_count, inuse_space, {"space", "bytes"}, labels, ARRAY_SIZE(labels)};

void Rows::write(const Row& row) {
  const Sites& sites = _snapshot.recording().sites();
  uint32_t frames[max_depth + 1];
  const uint depth = sites.read_stack(row.site, frames);
  _names.begin_row(frames, depth, row.values);
  _names.add_class(class_label, sites.labels(row.site).subject);
  _writer.add_number(bytes_label, row.object_bytes);
  _writer.add_number(rate_label, row.rate);
  if (row.age_millis >= 0) {
    _writer.add_number(age_label, row.age_millis);
  }
  if (row.path.text != nullptr) {
    _writer.add_text(path_label, row.path.text);
  }
  if (row.path.objects != nullptr) {
    _writer.add_text(path_objects_label, row.path.objects);
  }
  if (_snapshot.recording().settings().threads) {
    _names.add_thread(thread_label, thread_id_label, sites.labels(row.site).thread);
  }
  _writer.end_row();
}

void Rows::write_history() {
  const uint64_t rate = _snapshot.recording().settings().rate;
  for (uint32_t id = 0; id < _snapshot.sites().length() && _writer.wants_more(); id++) {
    const Sites::Site& site = _snapshot.sites()[id];
    const Survivors::Totals survivors = site.extra < _snapshot.survivors().length() ? _snapshot.survivors()[site.extra]
                                                                                    : Survivors::Totals();
    if (site.events == 0 && survivors.survived_bytes == 0) {
      continue;
    }
    Row row = {id, {}, site.events == 0 ? 0 : (uint64_t)Rounding::nearest(site.amount / site.events), rate, -1, {}};
    row.values[alloc_objects] = Statistics::round_unbiased(site.events, Rounding::offset_for(site));
    row.values[alloc_space] = Rounding::nearest(site.amount);
    if (survivors.level > 0) {
      write(row);
      row.values[alloc_objects] = 0;
      row.values[alloc_space] = 0;
      row.rate = Statistics::rate_at_level(rate, survivors.level);
    }
    row.values[survived_space] = Rounding::nearest(survivors.survived_bytes);
    row.values[peak_space] = Rounding::nearest(survivors.peak_bytes);
    write(row);
  }
}

bool Rows::write_live() {
  struct Group {
    uint32_t site;
    uint32_t level;
    uint64_t age_range;
    Paths::Path path;
    double objects;
    double age_sum;
    double inuse_objects;
    double inuse_bytes;
    double reachable_bytes;
    double recent_bytes;
  };

  const HeapRecording::Summary& summary = _snapshot.summary();
  const uint64_t rate = _snapshot.recording().settings().rate;
  Memory memory(Memory::transient);
  Blocks<Group> groups(memory);
  Index index(memory);
  for (uint32_t i = 0; i < _snapshot.sample_count() && _writer.wants_more(); i++) {
    const Sample& sample = _snapshot.sample(i);
    const uint64_t age = MAX2<jlong>(summary.now_nanos - _snapshot.time_of(sample), 0) / NANOSECS_PER_MILLISEC;
    const Group key = {sample.site, (uint32_t)sample.level, Rounding::age_range(age), _paths == nullptr ? Paths::Path() : _paths->of(i)};
    const uint64_t hash = Hash::of((uint64_t)key.site << 32 | key.level, Hash::add(key.age_range, p2i(key.path.text)));
    uint32_t id = index.find(hash, [&](uint32_t other) {
      const Group& group = groups[other];
      return group.site == key.site && group.level == key.level && group.age_range == key.age_range &&
             group.path.text == key.path.text && group.path.objects == key.path.objects;
    });
    if (id == Index::none && (id = index.add(hash, groups, key)) == Index::none) {
      return false;
    }
    Group& group = groups[id];
    const double weight = sample.weight(rate);
    const double bytes = weight * (double)sample.bytes();
    group.objects += weight;
    group.age_sum += weight * (double)age;
    if (_snapshot.age_of(sample) == 0) {
      group.recent_bytes += bytes;
    } else {
      group.inuse_objects += weight;
      group.inuse_bytes += bytes;
      group.reachable_bytes += summary.samples.is_reachable(sample) ? bytes : 0;
    }
  }

  // By site; see Rounding::add().
  struct Totals {
    double objects;
    double reachable_bytes;
    double other_inuse_bytes;
    double recent_bytes;
  };
  Totals* const so_far = memory.allocate_zeroed<Totals>(_snapshot.sites().length());
  if (so_far == nullptr) {
    return false;
  }
  for (uint32_t id = 0; id < groups.length() && _writer.wants_more(); id++) {
    const Group& group = groups[id];
    Row row = {group.site, {}, (uint64_t)Rounding::nearest((group.inuse_bytes + group.recent_bytes) / group.objects),
               Statistics::rate_at_level(rate, group.level), Rounding::nearest(group.age_sum / group.objects), group.path};
    Totals& totals = so_far[group.site];
    row.values[inuse_objects] = Rounding::add(totals.objects, group.inuse_objects, Rounding::offset_for(_snapshot.sites()[group.site]));
    row.values[reachable_space] = Rounding::add(totals.reachable_bytes, group.reachable_bytes, 0.5);
    row.values[inuse_space] = row.values[reachable_space] +
                              Rounding::add(totals.other_inuse_bytes, group.inuse_bytes - group.reachable_bytes, 0.5);
    row.values[recent_space] = Rounding::add(totals.recent_bytes, group.recent_bytes, 0.5);
    write(row);
  }
  memory.free(so_far, _snapshot.sites().length() * sizeof(Totals));
  return true;
}

bool Rows::write() {
  if (_writer.memory().ran_short()) {
    return false;
  }
  write_history();
  const bool has_memory = write_live();
  _names.add_comments();
  return has_memory;
}

} // namespace heapsampler
