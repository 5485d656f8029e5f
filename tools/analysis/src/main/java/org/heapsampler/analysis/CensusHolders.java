// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;

/**
 * Picks the holder on each path of some censuses: the innermost field of which there are only a
 * few. So it is {@code Server.sessions} rather than {@code Session.buffers}. It is the choice that
 * {@link Holders} makes from samples, made from exact counts.
 *
 * <p>The counts of all the censuses decide together, and those of one path alone never do. That
 * gives a holder the same name in each census.
 */
final class CensusHolders {
  /** So many beans of one class are still a fixed part of an application, not its data. */
  private static final int MOST_BEANS = 64;

  private final CensusPaths paths;
  private final Application application;
  private final boolean threadsHaveMultiplied;
  private final Map<List<String>, Holders.Choice> choices = new HashMap<>();
  private final Map<String, Boolean> areMany = new HashMap<>();

  CensusHolders(List<Profile> censuses) {
    this.paths = new CensusPaths(censuses);
    this.application = Application.ofAll(censuses);
    LongSummaryStatistics threads =
        censuses.stream()
            .flatMapToLong(census -> census.numericComment("java_threads").stream())
            .summaryStatistics();
    this.threadsHaveMultiplied = Owners.haveThreadsMultiplied(threads.getMin(), threads.getMax());
  }

  CensusPaths paths() {
    return paths;
  }

  /** Returns what names the holder of each row that has a path, also of a heap profile's. */
  Function<Row, String> namer() {
    Map<Optional<String>, String> names = new HashMap<>();
    return row -> names.computeIfAbsent(row.path(), unused -> choose(HeapPath.of(row)).name());
  }

  Holders.Choice choose(HeapPath path) {
    return choices.computeIfAbsent(
        path.elements(), elements -> chooseAnew(new HeapPath(elements, List.of())));
  }

  /** Returns whether the element is a field of the application, or a local variable in it. */
  boolean isApplications(HeapPath path, int index) {
    return !path.isStructure(index) && application.has(path.member(index));
  }

  private Holders.Choice chooseAnew(HeapPath path) {
    int innermost = Math.min(Holders.innermostField(path), beforeManyLoaders(path));
    int owner = innermost;
    while (owner > 0 && (!path.isField(owner) || isCrowded(path, owner))) {
      owner--;
    }
    int index = Holders.nameable(path, owner, application);
    if (!isApplications(path, index)) {
      index = beanBeneath(path, index, innermost);
    }
    return new Holders.Choice(
        paths.nameOf(path, index) + Holders.weakness(path), path, index, Optional.empty());
  }

  /** Classes of many loaders may each have a name of their own, as compiled scripts do. */
  private int beforeManyLoaders(HeapPath path) {
    List<CensusPaths.Link> links = paths.linksOf(path);
    for (int i = 1; i < links.size(); i++) {
      if (path.entersClasses(i)
          && Math.min(links.get(i - 1).mostObjects(), links.get(i).mostObjects()) >= Owners.MANY) {
        return i - 1;
      }
    }
    return path.length();
  }

  /** A framework's register of beans says less than a field that a dozen of the beans share. */
  private int beanBeneath(HeapPath path, int owner, int innermost) {
    if (path.field(owner).startsWith("[") || Names.isJdk(path.field(owner))) {
      return owner;
    }
    for (int i = owner + 1; i <= innermost && !path.entersClasses(i); i++) {
      if (isApplications(path, i)) {
        return paths
                .useOf(path, i)
                .filter(
                    use -> use.mostObjects() <= MOST_BEANS && !use.haveMultiplied().orElse(false))
                .isPresent()
            ? i
            : owner;
      }
    }
    return owner;
  }

  /** A pool has many threads, and it is still their thread-locals that grow, unless threads do. */
  boolean isCrowded(HeapPath path, int field) {
    boolean isKey = !path.field(field).equals(path.elements().get(field));
    return areMany.computeIfAbsent(
        path.elements().get(field),
        unused ->
            paths
                .useOf(path, field)
                .map(
                    use ->
                        use.haveMultiplied()
                            .orElse(
                                (!isKey || threadsHaveMultiplied)
                                    && use.mostObjects() >= Owners.MANY))
                .orElse(true));
  }
}
