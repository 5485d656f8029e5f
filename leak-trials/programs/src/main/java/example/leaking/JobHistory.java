// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.leaking;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.heapsampler.trials.support.Traffic;

/** A job runs every second and a half, and its results stay in the history for good. */
final class JobHistory {
  // holder: JobHistory\.history
  static final Map<Integer, List<float[]>> history = new LinkedHashMap<>();

  static List<float[]> forecast() {
    List<float[]> stores = new ArrayList<>();
    for (int store = 0; store < 1500; store++) {
      stores.add(new float[2000]); // leak
    }
    return stores;
  }

  public static void main(String[] args) {
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      if (traffic.tick() % 150 == 40) {
        history.put(traffic.tick(), forecast());
        traffic.leaked(1500 * 8000);
      }
    }
  }
}
