// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.workloads;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.spi.ToolProvider;

/** javap prints in full the classes of a slice of the sources. */
record Javap(Corpus sources) implements Program {
  private static final int SLICES = 16;

  @Override
  public void run(int variant, int units) throws InterruptedException, ExecutionException {
    sources.run(SLICES, variant, units, Javap::print);
  }

  private static void print(List<Corpus.File> files) {
    List<String> arguments = new ArrayList<>(List.of("-verbose", "-private"));
    for (Corpus.File file : files) {
      arguments.add(Corpus.locate(file.path().replace(".java", ".class")).toString());
    }
    StringWriter errors = new StringWriter();
    int status =
        ToolProvider.findFirst("javap")
            .orElseThrow()
            .run(
                new PrintWriter(Writer.nullWriter()),
                new PrintWriter(errors),
                arguments.toArray(String[]::new));
    if (status != 0) {
      throw new IllegalStateException("javap failed:\n" + errors);
    }
  }
}
