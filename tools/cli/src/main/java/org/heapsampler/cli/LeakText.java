// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.cli;

import static org.heapsampler.api.SampleType.INUSE_SPACE;

import java.util.ArrayList;
import java.util.List;
import org.heapsampler.analysis.Leaks;
import org.heapsampler.analysis.ResidentGrowth;
import org.heapsampler.analysis.Suspect;
import org.heapsampler.analysis.Units;

/** The verdict on leaks as lines for a terminal. */
final class LeakText {
  private static final int CLASSES_SHOWN = 3;
  private static final int SITES_SHOWN = 3;

  private LeakText() {}

  static List<String> of(Leaks leaks, int limit) {
    List<Suspect> suspects = leaks.suspects();
    List<String> lines = new ArrayList<>();
    boolean severalJvms = suspects.stream().map(Suspect::pid).distinct().count() > 1;
    int rank = 0;
    for (Suspect suspect : Text.first(suspects, limit)) {
      lines.addAll(suspect(++rank, suspect));
      if (severalJvms) {
        suspect.pid().ifPresent(pid -> lines.add("   in JVM        " + pid));
      }
      lines.add("");
    }
    Text.addRest(lines, suspects, limit, INUSE_SPACE, suspect -> suspect.reachable().value());
    lines.addAll(growth(leaks));
    leaks.acquittal().ifPresent(lines::add);
    lines.addAll(leaks.notes());
    List<Suspect> inHeap = suspects.stream().filter(suspect -> !suspect.isNative()).toList();
    if (!inHeap.isEmpty() && inHeap.stream().allMatch(suspect -> suspect.holder().isEmpty())) {
      lines.add(
          "Record with --paths to see what keeps the objects alive, and whether only softly.");
    }
    if (suspects.stream().anyMatch(Suspect::isNative)
        && suspects.stream().allMatch(suspect -> suspect.holder().isEmpty())) {
      lines.add(
          "If Java objects own the native memory, --event heap,native --paths shows what holds them.");
    }
    if (suspects.stream().anyMatch(suspect -> suspect.sites().isEmpty())) {
      lines.add("To see which line allocates, record with --paths while the holder grows.");
    }
    return lines;
  }

  /**
   * Returns a small table for each JVM on where its resident memory went, and then an empty line.
   */
  static List<String> growth(Leaks leaks) {
    List<String> lines = new ArrayList<>();
    for (ResidentGrowth growth : leaks.growth()) {
      lines.add(
          (leaks.growth().size() > 1 ? growth.pid().map("JVM %s: "::formatted).orElse("") : "")
              + growth.headline());
      for (ResidentGrowth.Part part : growth.parts()) {
        lines.add(
            (part.isLine() ? "%21s  %s" : "%11s  %s")
                .formatted(Units.bytes(part.bytes()), part.name()));
      }
      lines.add("");
    }
    return lines;
  }

  private static List<String> suspect(int rank, Suspect suspect) {
    String heading =
        switch (suspect.confidence()) {
          case LIKELY -> "Likely leak";
          case POSSIBLE -> "Possible leak";
          case SOFT -> "Softly held, no leak";
        };
    List<String> lines = new ArrayList<>();
    lines.add(
        "%d. %s: %s of %s"
            .formatted(
                rank,
                heading,
                suspect.reachable().margin() == 0
                    ? Units.bytes(suspect.reachable().value())
                    : Text.estimate(INUSE_SPACE, suspect.reachable()),
                suspect.isNative()
                    ? "native memory (" + String.join(", ", suspect.sources()) + ")"
                    : String.join(", ", Text.first(suspect.classes(), CLASSES_SHOWN))));
    if (!suspect.sites().isEmpty()) {
      lines.add("   allocated at  " + suspect.site());
    }
    for (Suspect.Caller caller : suspect.callers()) {
      lines.add((caller.isSummary() ? "     through     " : "     called by   ") + caller.text());
    }
    suspect
        .holder()
        .ifPresent(
            holder -> {
              lines.add("   held by       " + holder.field());
              lines.add("     path        " + holder.briefPath());
            });
    suspect.callees().ifPresent(callees -> lines.add("   made in       " + callees));
    addOtherSites(suspect.sites(), lines);
    suspect.evidence().forEach(reason -> lines.add("   evidence      " + reason));
    suspect.advice().forEach(sentence -> lines.add("   note          " + sentence));
    return lines;
  }

  private static void addOtherSites(List<Suspect.Site> sites, List<String> lines) {
    sites.stream()
        .limit(SITES_SHOWN)
        .skip(1)
        .forEach(
            site ->
                lines.add("   also at       " + site.name() + "  " + Units.bytes(site.bytes())));
    if (sites.size() > SITES_SHOWN) {
      long rest = sites.stream().skip(SITES_SHOWN).mapToLong(Suspect.Site::bytes).sum();
      int count = sites.size() - SITES_SHOWN;
      lines.add(
          "   also at       %d more %s  %s"
              .formatted(count, count == 1 ? "line" : "lines", Units.bytes(rest)));
    }
  }
}
