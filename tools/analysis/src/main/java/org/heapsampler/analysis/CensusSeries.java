// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.INUSE_SPACE;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;

/** The complete censuses of one JVM, oldest first, and what each holder has in them. */
final class CensusSeries {
  private final List<Profile> censuses;
  private final List<Profile> incomplete;
  private final CensusHolders holders;
  private final Map<String, Holding> holdings = new HashMap<>();
  private final List<Holding> largestFirst;

  /** Takes all the JVM's censuses, oldest first. */
  CensusSeries(List<Profile> all) {
    this.censuses = untilLettingGo(all.stream().filter(Censuses::isComplete).toList());
    this.incomplete = all.stream().filter(census -> !Censuses.isComplete(census)).toList();
    this.holders = new CensusHolders(censuses);
    for (int census = last(); census >= 0; census--) {
      add(census);
    }
    Map<String, Long> sizes = new HashMap<>();
    holdings.forEach((name, holding) -> sizes.put(name, holding.at(last()).memory()));
    this.largestFirst =
        holdings.values().stream()
            .sorted(
                Comparator.comparingLong((Holding each) -> -sizes.getOrDefault(each.name(), 0L))
                    .thenComparing(Holding::name))
            .toList();
  }

  /** An {@code OutOfMemoryError} often drops what filled the heap. */
  private static List<Profile> untilLettingGo(List<Profile> censuses) {
    for (int i = 0; i < censuses.size() - 1; i++) {
      if (Recordings.ranOutOfMemory(censuses.get(i))
          && Series.last(censuses).total(INUSE_SPACE) < 0.75 * censuses.get(i).total(INUSE_SPACE)) {
        return censuses.subList(0, i + 1);
      }
    }
    return censuses;
  }

  private void add(int census) {
    List<CensusPaths.Branch> heaviestFirst = new ArrayList<>(holders.paths().branches(census));
    heaviestFirst.sort(Comparator.comparingLong(branch -> -Rows.sum(branch.rows(), INUSE_SPACE)));
    for (CensusPaths.Branch branch : heaviestFirst) {
      Holders.Choice choice = holders.choose(branch.path());
      Holding holding = holdings.computeIfAbsent(choice.name(), unused -> empty(choice));
      for (Row row : branch.rows()) {
        holding.classes().get(census).merge(Rows.className(row), Amount.of(row), Amount::plus);
      }
    }
  }

  private Holding empty(Holders.Choice choice) {
    return new Holding(
        choice,
        holders.isApplications(choice.path(), choice.index()),
        Stream.<Map<String, Amount>>generate(HashMap::new).limit(size()).toList());
  }

  int size() {
    return censuses.size();
  }

  int last() {
    return size() - 1;
  }

  Profile census(int index) {
    return censuses.get(index);
  }

  List<Profile> censuses() {
    return censuses;
  }

  long millis(int census) {
    return Censuses.uptimeMillis(censuses.get(census));
  }

  /** Returns them by their size in the last census, largest first. */
  List<Holding> holdings() {
    return largestFirst;
  }

  /** Returns what gives the holding on the path of a row, which may be a heap profile's. */
  Function<Row, Optional<Holding>> finder() {
    return holders.namer().andThen(name -> Optional.ofNullable(holdings.get(name)));
  }

  /** Returns a clause on the threads or class loaders that accumulate under a holder. */
  Optional<String> piling(Holding holding, int from, int to) {
    Crowds before = crowds(holding, from);
    Crowds after = crowds(holding, to);
    return rise("class loaders", before.classLoaders(), after.classLoaders())
        .or(() -> rise("threads", before.threads(), after.threads()));
  }

  private static Optional<String> rise(String things, long before, long after) {
    return after >= 1.25 * before + Owners.MANY
        ? Optional.of("%s accumulate: there are now %s".formatted(things, Units.count(after)))
        : Optional.empty();
  }

  private Crowds crowds(Holding holding, int census) {
    Crowds crowds = new Crowds();
    holders.paths().branches(census).stream()
        .filter(branch -> holders.choose(branch.path()).name().equals(holding.name()))
        .forEach(crowds::add);
    return crowds;
  }

  /** Returns whether the last census found the heap so full that nothing could grow. */
  boolean isFull() {
    Profile census = census(last());
    long max = census.numericComment("heap_max").orElse(Long.MAX_VALUE);
    boolean hasRunOut = Recordings.ranOutOfMemory(census) && Exhaustion.of(census).isEmpty();
    // One huge array can fail in a heap that is nearly empty.
    return census.total(INUSE_SPACE) >= (hasRunOut ? 0.25 : 0.75) * max;
  }

  /** Returns a sentence on the censuses that are left out, if any is. */
  Optional<String> leftOut() {
    return incomplete.isEmpty()
        ? Optional.empty()
        : Censuses.shortfall(Series.last(incomplete))
            .map(
                shortfall ->
                    "The verdict leaves out %s. %s"
                        .formatted(
                            incomplete.size() == 1 ? "one census" : incomplete.size() + " censuses",
                            shortfall));
  }

  /** Returns a clause such as {@code 2 censuses show it grow by 4 MiB in 30 s, from 1 MiB}. */
  String describe(Holding holding, int from, int to) {
    long outside = holding.at(to).nativeBytes() - holding.at(from).nativeBytes();
    return "%d censuses show it grow by %s in %s, from %s%s"
        .formatted(
            to - from + 1,
            Units.bytes(holding.growth(from, to)),
            Units.millis(millis(to) - millis(from)),
            Units.bytes(holding.at(from).memory()),
            outside > 0
                ? "; " + Units.bytes(outside) + " of that is outside the heap, in direct buffers"
                : "");
  }
}
