// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/profile/heapSamplerRows.hpp"

static int64_t round_bytes(double bytes) {
  return (int64_t)(bytes + 0.5);
}

static double rounding_offset(const HeapSampler::Sites::Site& site) {
  return HeapSampler::Hash::to_fraction(HeapSampler::Hash::finish(site.hash));
}

void HeapSampler::Rows::produce_history(const Snapshot& snapshot, Reader& reader) {
  const uint64_t rate = snapshot.recording().options().rate;
  for (uint32_t id = 0; id < snapshot.sites().length() && reader.wants_more(); id++) {
    const Sites::Site& site = snapshot.sites()[id];
    const Sites::Survivors survivors = site.survivors < snapshot.survivors().length() ? snapshot.survivors()[site.survivors]
                                                                                      : Sites::Survivors();
    if (site.objects == 0 && survivors.survived_bytes == 0) {
      continue;
    }
    Row row = {id, {}, site.objects == 0 ? 0 : (uint64_t)round_bytes(site.bytes / site.objects), rate, -1, {}};
    row.values[alloc_objects] = Statistics::round_unbiased(site.objects, rounding_offset(site));
    row.values[alloc_space] = round_bytes(site.bytes);
    if (survivors.level > 0) {
      reader.read(row);
      row.values[alloc_objects] = 0;
      row.values[alloc_space] = 0;
      row.rate = Statistics::rate_at_level(rate, survivors.level);
    }
    row.values[survived_space] = round_bytes(survivors.survived_bytes);
    row.values[peak_space] = round_bytes(survivors.peak_bytes);
    reader.read(row);
  }
}

// Adds to a total, and returns how much the rounded total has grown.
static int64_t add_rounded(double& total, double value, double offset) {
  const int64_t before = HeapSampler::Statistics::round_unbiased(total, offset);
  return HeapSampler::Statistics::round_unbiased(total += value, offset) - before;
}

// Ages that agree in their six highest bits share a row.
static uint64_t age_range(uint64_t millis) {
  const int dropped_bits = MAX2(log2i_graceful(millis) - 5, 0);
  return millis >> dropped_bits << dropped_bits;
}

bool HeapSampler::Rows::produce_live(const Snapshot& snapshot, const Paths* paths, Reader& reader) {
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

  const Recording::Summary& summary = snapshot.summary();
  const uint64_t rate = snapshot.recording().options().rate;
  Memory memory(Memory::transient);
  Blocks<Group> groups(memory);
  Index index(memory);
  for (uint32_t i = 0; i < snapshot.sample_count() && reader.wants_more(); i++) {
    const Sample& sample = snapshot.sample(i);
    const uint64_t age = MAX2<jlong>(summary.now_nanos - snapshot.time_of(sample), 0) / NANOSECS_PER_MILLISEC;
    const Group key = {sample.site, (uint32_t)sample.level, age_range(age), paths == nullptr ? Paths::Path() : paths->of(i)};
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
    const double weight = Statistics::weight(sample, rate);
    const double bytes = weight * (double)sample.bytes();
    group.objects += weight;
    group.age_sum += weight * (double)age;
    if (snapshot.age_of(sample) == 0) {
      group.recent_bytes += bytes;
    } else {
      group.inuse_objects += weight;
      group.inuse_bytes += bytes;
      group.reachable_bytes += summary.samples.is_reachable(sample) ? bytes : 0;
    }
  }

  // A site's running totals are what gets rounded, so its rows add up the same however its ages are grouped.
  struct Totals {
    double objects;
    double reachable_bytes;
    double other_inuse_bytes;
    double recent_bytes;
  };
  Totals* const so_far = memory.allocate_zeroed<Totals>(snapshot.sites().length());
  if (so_far == nullptr) {
    return false;
  }
  for (uint32_t id = 0; id < groups.length() && reader.wants_more(); id++) {
    const Group& group = groups[id];
    Row row = {group.site, {}, (uint64_t)round_bytes((group.inuse_bytes + group.recent_bytes) / group.objects),
               Statistics::rate_at_level(rate, group.level), (int64_t)(group.age_sum / group.objects + 0.5), group.path};
    Totals& totals = so_far[group.site];
    row.values[inuse_objects] = add_rounded(totals.objects, group.inuse_objects, rounding_offset(snapshot.sites()[group.site]));
    row.values[reachable_space] = add_rounded(totals.reachable_bytes, group.reachable_bytes, 0.5);
    row.values[inuse_space] = row.values[reachable_space] +
                              add_rounded(totals.other_inuse_bytes, group.inuse_bytes - group.reachable_bytes, 0.5);
    row.values[recent_space] = add_rounded(totals.recent_bytes, group.recent_bytes, 0.5);
    reader.read(row);
  }
  memory.free(so_far, snapshot.sites().length() * sizeof(Totals));
  return true;
}

bool HeapSampler::Rows::produce(const Snapshot& snapshot, const Paths* paths, Reader& reader) {
  produce_history(snapshot, reader);
  return produce_live(snapshot, paths, reader) && reader.wants_more();
}
