// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.heapsampler.api.Frame;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;

/**
 * Sorts the rows of a series into {@link Pile}s: by holder where the last checkpoint has paths, and
 * else by line of the application.
 *
 * <p>Earlier profiles and history rows may have no path. Such a row goes to the pile that has, at
 * the end, nearly all objects of its class from its line.
 */
final class Piles {
  private record Source(String line, String className) {}

  /** The piles that a source or a line feeds, and the one that gets nearly all, if any does. */
  private record Share(Set<String> piles, Optional<String> main) {}

  private final Series series;
  private final Checkpoint end;
  private final Holders holders;
  private final Places places;
  private final Function<Row, String> site;
  private final Function<Row, String> line;
  private final Map<String, List<Row>> alive;
  private final Map<Object, Share> shares = new HashMap<>();
  private final Map<String, Pile> piles = new LinkedHashMap<>();

  /** Takes the checkpoints up to the one at which the piles are judged. */
  Piles(Series series, List<Checkpoint> checkpoints) {
    this.series = series;
    this.end = Series.last(checkpoints);
    List<Checkpoint> before = checkpoints.subList(0, checkpoints.size() - 1);
    this.holders =
        new Holders(
            end.profile(), series.application(), before.stream().map(Checkpoint::profile).toList());
    this.places = series.places(end.profile());
    this.site = places.namer(Frame::toString);
    this.line = lineKeys(end.profile());
    // An object may die between the collection and the search for paths, or the search end early.
    Map<Boolean, List<Row>> byTraced =
        end.reachable().stream()
            .collect(
                Collectors.partitioningBy(
                    row -> row.path().isEmpty() || holderOf(row).isPresent()));
    List<Row> traced = byTraced.getOrDefault(true, List.of());
    Rows.groupBy(traced, line).forEach(this::addShare);
    Rows.groupBy(traced, row -> new Source(line.apply(row), Rows.className(row)))
        .forEach(this::addShare);
    this.alive = Rows.groupBy(end.reachable(), this::keyAtEnd);
    Rows.groupBy(byTraced.getOrDefault(false, List.of()), line)
        .forEach(
            (name, rows) -> shares.putIfAbsent(name, new Share(Set.of(name), Optional.of(name))));

    Set<String> unclearLevels = new HashSet<>();
    List<Map<String, List<Row>>> levels =
        before.stream().map(each -> sort(each.profile(), each.reachable(), unclearLevels)).toList();
    Set<String> unclearLatest = new HashSet<>();
    boolean isLast = checkpoints.size() == series.checkpoints().size();
    Map<String, List<Row>> latest =
        isLast ? sort(series.latest(), series.latest().rows(), unclearLatest) : Map.of();
    alive.forEach(
        (key, rows) -> {
          List<Pile.Level> earlier =
              IntStream.range(0, unclearLevels.contains(key) ? 0 : before.size())
                  .mapToObj(
                      i ->
                          new Pile.Level(before.get(i), levels.get(i).getOrDefault(key, List.of())))
                  .toList();
          piles.put(
              key,
              new Pile(
                  end,
                  rows,
                  earlier,
                  unclearLatest.contains(key) ? List.of() : latest.getOrDefault(key, List.of())));
        });
  }

  /**
   * A line's native sources are judged apart, or the classes that it loads would blur its leak. A
   * pool charges its chunks to any line that uses it, so all those lines are judged as one.
   */
  private Function<Row, String> lineKeys(Profile profile) {
    Function<Row, String> lineOf = series.places(profile).namer(Frame::toString);
    if (!profile.isNative()) {
      return lineOf;
    }
    return row -> Pools.poolOf(row).orElseGet(() -> lineOf.apply(row) + " " + Rows.source(row));
  }

  private String keyAtEnd(Row row) {
    return holderOf(row)
        .map(Holders.Choice::name)
        .or(() -> shareOf(line.apply(row), row).flatMap(Share::main))
        .orElseGet(() -> line.apply(row));
  }

  private Optional<Share> shareOf(String line, Row row) {
    return Optional.ofNullable(
        shares.getOrDefault(new Source(line, Rows.className(row)), shares.get(line)));
  }

  private void addShare(Object source, List<Row> rows) {
    Map<String, List<Row>> byPile =
        Rows.groupBy(
            rows, row -> holderOf(row).map(Holders.Choice::name).orElseGet(() -> line.apply(row)));
    double nearlyAll = 0.9 * Rows.sum(rows, end.type());
    Optional<String> main =
        byPile.keySet().stream()
            .filter(key -> Rows.sum(byPile.getOrDefault(key, List.of()), end.type()) >= nearlyAll)
            .findAny();
    shares.put(source, new Share(byPile.keySet(), main));
  }

  /** Adds to {@code unclear} each pile that some of the rows may or may not belong to. */
  private Map<String, List<Row>> sort(Profile profile, List<Row> rows, Set<String> unclear) {
    Function<Row, String> lineOf = lineKeys(profile);
    Map<String, List<Row>> sorted = new HashMap<>();
    for (Row row : rows) {
      Share share = shareOf(lineOf.apply(row), row).orElse(null);
      Optional<String> key =
          holderOf(row)
              .map(Holders.Choice::name)
              .filter(name -> share == null ? alive.containsKey(name) : share.piles.contains(name));
      if (key.isEmpty() && share != null) {
        key = share.main;
        share.piles.stream()
            .filter(pile -> !share.main.equals(Optional.of(pile)))
            .forEach(unclear::add);
      }
      key.ifPresent(name -> sorted.computeIfAbsent(name, unused -> new ArrayList<>()).add(row));
    }
    return sorted;
  }

  Checkpoint end() {
    return end;
  }

  Collection<Pile> all() {
    return piles.values();
  }

  private Optional<Holders.Choice> holderOf(Row row) {
    return holders.choiceFor(row).filter(choice -> !choice.name().startsWith("[not found"));
  }

  /** Returns where the application's line is in the stack of a row at the end. */
  int levelOf(Row row) {
    return places.level(row);
  }

  String lineOf(Row row) {
    return site.apply(row);
  }

  /** Returns the holder of most of it, on its most common path. */
  Optional<Holders.Choice> holderOf(Pile pile) {
    List<Row> traced = pile.alive().stream().filter(row -> holderOf(row).isPresent()).toList();
    List<Row> held = Rows.largestGroup(traced, end.type(), holders::holderOf);
    return Rows.largestGroup(held, end.type(), Row::path).stream()
        .findFirst()
        .flatMap(this::holderOf);
  }

  /** Returns a row from the largest stack of the largest line. */
  Row typicalRow(Pile pile) {
    return Rows.largestGroup(
            Rows.largestGroup(pile.alive(), end.type(), line), end.type(), Row::stack)
        .get(0);
  }

  /** Returns the line of the {@link #typicalRow}, and then its callers in the application. */
  List<Frame> callsOf(Pile pile) {
    Row row = typicalRow(pile);
    List<Frame> outwards = row.stack().subList(levelOf(row), row.depth());
    return Stream.concat(
            outwards.stream().limit(1),
            outwards.stream().skip(1).filter(frame -> application().has(frame.method())))
        .toList();
  }

  /** Returns the methods that the line of the {@link #typicalRow} called, innermost first. */
  List<String> calleesOf(Pile pile) {
    Row row = typicalRow(pile);
    return row.stack().subList(0, levelOf(row)).stream().map(Frame::method).toList();
  }

  Application application() {
    return series.application();
  }

  /** Returns how much a later checkpoint found of what a pile had, and of all like it since. */
  long bytesAt(Checkpoint later, Pile pile) {
    Set<String> lines = pile.alive().stream().map(line).collect(Collectors.toSet());
    Set<String> keys = pile.alive().stream().map(this::keyAtEnd).collect(Collectors.toSet());
    Function<Row, String> lineOf = lineKeys(later.profile());
    List<Row> rows =
        later.reachable().stream()
            .filter(row -> lines.contains(lineOf.apply(row)))
            .filter(
                row ->
                    !Holders.hasPaths(end.profile())
                        || holderOf(row).map(choice -> keys.contains(choice.name())).orElse(true))
            .toList();
    return Rows.sum(rows, end.type());
  }
}
