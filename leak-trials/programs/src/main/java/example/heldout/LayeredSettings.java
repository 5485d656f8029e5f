// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.heldout;

import java.util.Properties;
import org.heapsampler.trials.support.Traffic;

/** Each refresh takes the previous settings as its defaults, so no layer is ever dropped. */
final class LayeredSettings {
  // holder: LayeredSettings\.current|Properties\.defaults
  static Properties current = new Properties();

  static void refresh(int revision) {
    Properties layer = new Properties(current); // leak
    for (int i = 0; i < 1500; i++) {
      layer.setProperty("routing.tenant." + i, "https://backend.invalid/v" + revision); // leak
    }
    current = layer;
  }

  public static void main(String[] args) {
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      if (traffic.tick() % 5 == 0) {
        refresh(traffic.tick());
        traffic.leaked(1500 * 178);
      }
    }
  }
}
