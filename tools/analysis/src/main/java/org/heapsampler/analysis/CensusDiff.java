// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.NATIVE_SPACE;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;
import org.heapsampler.api.SampleType;

/** The exact changes between two sets of censuses. */
final class CensusDiff {
  static final String TWO_KINDS =
      "a census counts the whole heap and a heap profile only what it saw allocated, so they cannot be compared; give two of one kind";

  /** Objects of one class that a census has merged beneath one link. */
  private record Merged(CensusPaths.Link link, String className) {}

  /** A row that the other census may have merged. */
  private record Claim(Merged place, String holder, long value) {}

  private final SampleType type;
  private final Map<String, long[]> values = new HashMap<>();

  private CensusDiff(SampleType type) {
    this.type = type;
  }

  /** Takes one census for each heap. */
  static Diff of(List<Profile> from, List<Profile> to, SampleType type, Grouping grouping) {
    List<Profile> all = Stream.concat(from.stream(), to.stream()).toList();
    if (!all.stream().allMatch(Profile::isCensus)) {
      throw new MissingDataException(TWO_KINDS);
    }
    grouping.requireLabel(all);
    CensusDiff diff = new CensusDiff(type);
    if (grouping == Grouping.HOLDER) {
      diff.addHolders(all, from.size());
    } else {
      for (int census = 0; census < all.size(); census++) {
        for (Row row : all.get(census).rows()) {
          diff.add(Rows.className(row), census < from.size() ? 0 : 1, row.value(type));
        }
      }
    }
    return diff.finished(Math.max(diff.mostMissing(from), diff.mostMissing(to)));
  }

  private void addHolders(List<Profile> all, int before) {
    CensusHolders holders = new CensusHolders(all);
    for (int census = 0; census < all.size(); census++) {
      for (CensusPaths.Branch branch : holders.paths().branches(census)) {
        add(
            holders.choose(branch.path()).name(),
            census < before ? 0 : 1,
            Rows.sum(branch.rows(), type));
      }
    }
    if (all.size() == 2 && before == 1) {
      unmerge(holders, 0, 1);
      unmerge(holders, 1, 0);
    }
  }

  /**
   * A field that is too small for rows of its own in one census may have them in the other. Its
   * parent would then seem to shrink. So what the parent's merged rows have lost of each class goes
   * to the fields that have newly appeared beneath it with that class.
   */
  private void unmerge(CensusHolders holders, int side, int other) {
    CensusPaths paths = holders.paths();
    Map<Merged, Long> lost = new HashMap<>();
    Map<CensusPaths.Link, String> parents = new HashMap<>();
    List<Claim> claims = new ArrayList<>();
    for (int census : List.of(side, other)) {
      for (CensusPaths.Branch branch : paths.branches(census)) {
        String holder = holders.choose(branch.path()).name();
        Optional<CensusPaths.Link> hidden =
            census == other ? paths.mergedAt(branch, side) : Optional.empty();
        for (Row row : branch.rows()) {
          long value = row.value(type);
          if (hidden.isPresent()) {
            claims.add(new Claim(new Merged(hidden.get(), Rows.className(row)), holder, value));
          } else if (branch.isMerged()) {
            CensusPaths.Link link = paths.mergedAt(branch);
            parents.put(link, holder);
            lost.merge(
                new Merged(link, Rows.className(row)), census == side ? value : -value, Long::sum);
          }
        }
      }
    }
    // A field that has only just outgrown the merging is the likeliest to have been merged.
    claims.sort(Comparator.comparingLong(Claim::value).thenComparing(Claim::holder));
    for (Claim claim : claims) {
      long moved = Math.min(claim.value, lost.getOrDefault(claim.place, 0L));
      if (moved > 0) {
        lost.merge(claim.place, -moved, Long::sum);
        add(parents.getOrDefault(claim.place.link, claim.holder), side, -moved);
        add(claim.holder, side, moved);
      }
    }
  }

  private void add(String name, int side, long value) {
    values.computeIfAbsent(name, unused -> new long[2])[side] += value;
  }

  /** Whatever an incomplete census left out may belong to any holder. */
  private long mostMissing(List<Profile> censuses) {
    List<Profile> incomplete =
        censuses.stream().filter(each -> !Censuses.isComplete(each)).toList();
    if (type == NATIVE_SPACE && !incomplete.isEmpty()) {
      throw new MissingDataException(
          "an incomplete census may lack direct buffers of any size; take it with a higher --paths-limit");
    }
    long bytes = incomplete.stream().mapToLong(Censuses::uncountedBytes).sum();
    return type.countsBytes() ? bytes : bytes / Long.BYTES; // No object is smaller.
  }

  private Diff finished(long margin) {
    List<Diff.Entry> entries = new ArrayList<>();
    long before = 0;
    long after = 0;
    for (Map.Entry<String, long[]> group : values.entrySet()) {
      long[] sides = group.getValue();
      before += sides[0];
      after += sides[1];
      if (sides[0] != sides[1]) {
        entries.add(new Diff.Entry(group.getKey(), sides[0], sides[1], margin));
      }
    }
    entries.sort(Diff.ORDER);
    return new Diff(
        new Diff.Entry("total", before, after, margin), List.copyOf(entries), Optional.empty());
  }
}
