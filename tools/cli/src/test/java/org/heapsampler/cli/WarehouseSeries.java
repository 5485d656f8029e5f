// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import org.heapsampler.cli.programs.Warehouse;

/** Four censuses of one {@link Warehouse}, which all tests share. */
final class WarehouseSeries {
  static final String PREFIX = Warehouse.class.getName();
  static final Path FOLDER = take(Path.of("target/warehouse").toAbsolutePath());

  private WarehouseSeries() {}

  static Path census(int step) {
    return FOLDER.resolve(step + ".pb.gz");
  }

  private static Path take(Path folder) {
    try {
      Files.createDirectories(folder);
      Running.finish(Tool.java(folder, "-Xmx512m", Tool.program(Warehouse.class, folder)))
          .expect(0);
      return folder;
    } catch (Exception e) {
      throw new IllegalStateException("the warehouse took no censuses", e);
    }
  }
}
