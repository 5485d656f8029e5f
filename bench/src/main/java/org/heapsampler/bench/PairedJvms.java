// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Readings of two JVMs that ran one straight after the other, many times and in either order. */
record PairedJvms(List<Readings> ours, List<Readings> baseline) {
  interface Jvm {
    Readings run() throws IOException, InterruptedException;
  }

  static PairedJvms run(int pairs, Jvm ours, Jvm baseline)
      throws IOException, InterruptedException {
    PairedJvms jvms = new PairedJvms(new ArrayList<>(), new ArrayList<>());
    for (int run = 0; run < 2 * pairs; run++) {
      if (run % 4 == 0 || run % 4 == 3) {
        jvms.ours.add(ours.run());
      } else {
        jvms.baseline.add(baseline.run());
      }
    }
    return jvms;
  }

  /** Reports whether a series is no higher in our JVMs than the noise explains. */
  void requireNoCost(Report report, String measure, String series) {
    List<Double> percents = new ArrayList<>();
    for (int i = 0; i < ours.size(); i++) {
      double ratio =
          ours.get(i).estimate(series).value() / baseline.get(i).estimate(series).value();
      percents.add(100 * (ratio - 1));
    }
    Estimate added = Estimate.of(percents);
    report.holds(measure, added.format("%"), "within the noise", added.value() <= added.margin());
  }
}
