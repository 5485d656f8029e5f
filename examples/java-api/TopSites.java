// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Recording;
import org.heapsampler.api.RecordingOptions;
import org.heapsampler.api.Row;
import org.heapsampler.api.SampleType;

/** Records a piece of its own work and prints the line that holds the most memory afterwards. */
@SuppressWarnings("DefaultPackage")
final class TopSites {
  private TopSites() {}

  public static void main(String[] arguments) {
    List<byte[]> kept = new ArrayList<>();
    Profile profile;
    try (Recording recording =
        HeapSampler.inThisJvm().start(RecordingOptions.defaults().rate("64k"))) {
      for (int i = 0; i < 20_000; i++) {
        kept.add(new byte[1000]);
      }
      profile = recording.profile();
    }
    // A line has a row for each stack, class and age of its objects.
    Map<String, Long> bytesByLine = new HashMap<>();
    for (Row row : profile.rows()) {
      String line = row.stack().get(0).toString();
      bytesByLine.merge(line, row.value(SampleType.INUSE_SPACE), Long::sum);
    }
    String largest = Collections.max(bytesByLine.entrySet(), Map.Entry.comparingByValue()).getKey();
    System.out.printf(
        "%d arrays kept; %d bytes in use, most from %s%n",
        kept.size(), profile.total(SampleType.INUSE_SPACE), largest);
  }
}
