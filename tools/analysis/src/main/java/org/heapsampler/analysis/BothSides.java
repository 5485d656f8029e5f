// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;

/**
 * Makes one suspect of a leak that shows both in the heap and in native memory, as direct buffers
 * in a map do. The native side knows the size, and the heap side the holder.
 */
final class BothSides {
  private BothSides() {}

  /** Takes the suspects of one JVM, and its latest heap profiles. */
  static List<Suspect> joined(List<Suspect> suspects, List<Profile> heapProfiles) {
    List<Suspect> natives =
        suspects.stream()
            .filter(Suspect::isNative)
            .sorted(Comparator.comparingLong(each -> -each.reachable().value()))
            .toList();
    List<Suspect> left = new ArrayList<>(suspects);
    left.removeIf(Suspect::isNative);
    List<Suspect> joined = new ArrayList<>();
    for (Suspect outside : natives) {
      Optional<Suspect> inside =
          left.stream()
              .filter(each -> sharesLine(each, outside) || holdsOwners(each, outside, natives))
              .max(
                  Comparator.comparing((Suspect each) -> !isSoft(each))
                      .thenComparingLong(each -> each.reachable().value()));
      inside.ifPresent(left::remove);
      Suspect held = withHolder(outside, heapProfiles);
      joined.add(inside.map(each -> join(each, held)).orElse(held));
    }
    joined.addAll(left);
    return joined;
  }

  private static boolean isSoft(Suspect suspect) {
    return suspect.confidence() == Suspect.Confidence.SOFT;
  }

  private static boolean sharesLine(Suspect inside, Suspect outside) {
    return inside.sites().stream().anyMatch(site -> site.name().equals(outside.site()))
        || outside.sites().stream().anyMatch(site -> site.name().equals(inside.site()));
  }

  /** A census knows no lines. Where several have made such owners, the size must agree too. */
  private static boolean holdsOwners(Suspect inside, Suspect outside, List<Suspect> natives) {
    long size = outside.reachable().value();
    return inside.sites().isEmpty()
        && makes(outside, inside)
        && (natives.stream().filter(each -> makes(each, inside)).count() == 1
            || Math.abs(inside.reachable().value() - size) <= size / 4);
  }

  /**
   * Returns whether the native memory was allocated in a constructor of one of the holder's
   * classes.
   */
  private static boolean makes(Suspect outside, Suspect inside) {
    return outside.stack().stream()
        .anyMatch(
            frame ->
                inside.classes().stream()
                    .anyMatch(name -> frame.method().equals(name + ".<init>")));
  }

  /** A census counts direct memory with its buffers, so such a holder is never the larger side. */
  private static Suspect join(Suspect inside, Suspect outside) {
    // Soft references give way to a full heap, which a container that is full need not have.
    Suspect.Confidence confidence =
        isSoft(inside)
            ? Suspect.Confidence.POSSIBLE
            : inside.strong() ? inside.confidence() : outside.confidence();
    boolean ownsMemory = inside.classes().indexOf("java.nio.DirectByteBuffer") == 0;
    if (!ownsMemory
        && !isSoft(inside)
        && !inside.sites().isEmpty()
        && inside.reachable().value() > outside.reachable().value()) {
      String reason =
          "it also keeps %s outside the heap, from %s"
              .formatted(Units.bytes(outside.reachable().value()), outside.sources().get(0));
      return withReason(inside, confidence, reason, inside.holder());
    }
    String reason =
        isSoft(inside)
            ? "only soft references hold its owners, but the JVM clears those by how full the heap is"
            : "the heap shows it too, as "
                + inside.classes().stream().findFirst().orElse("objects");
    // The line may also have loaded some classes, which a root of the JVM holds.
    Optional<Suspect.Holder> holder =
        inside
            .holder()
            .filter(each -> !each.field().startsWith("["))
            .or(outside::holder)
            .or(inside::holder);
    return withReason(outside, confidence, reason, holder);
  }

  private static Suspect withReason(
      Suspect suspect,
      Suspect.Confidence confidence,
      String reason,
      Optional<Suspect.Holder> holder) {
    return suspect.with(
        suspect.classes(),
        suspect.reachable(),
        confidence,
        Stream.concat(suspect.evidence().stream(), Stream.of(reason)).toList(),
        holder);
  }

  /** The owners of native memory are often too small to be suspects, but one sample has a path. */
  private static Suspect withHolder(Suspect suspect, List<Profile> heapProfiles) {
    Optional<Suspect.Holder> holder =
        heapProfiles.stream()
            .filter(Holders::hasPaths)
            .flatMap(profile -> holderIn(profile, suspect).stream())
            .findFirst();
    return suspect.with(
        suspect.classes(), suspect.reachable(), suspect.confidence(), suspect.evidence(), holder);
  }

  /** The JDK lists the cleaners of all buffers, and a pool its chunks, whoever is to blame. */
  private static boolean isTelling(String holder, Application application) {
    return application.has(holder) || holder.startsWith("[thread");
  }

  private static Optional<Suspect.Holder> holderIn(Profile profile, Suspect suspect) {
    Function<Row, String> lineOf = Grouping.APP.namer(profile);
    Series series =
        new Series(List.of(profile.filter(row -> lineOf.apply(row).equals(suspect.site()))));
    if (series.checkpoints().isEmpty()) {
      return Optional.empty();
    }
    Piles piles = new Piles(series, series.checkpoints());
    return piles.all().stream()
        .sorted(Comparator.comparingLong(pile -> -pile.bytes()))
        .flatMap(pile -> piles.holderOf(pile).stream())
        .filter(choice -> isTelling(choice.name(), series.application()))
        .findFirst()
        .map(Suspects::holder);
  }
}
