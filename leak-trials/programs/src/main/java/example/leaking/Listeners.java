// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.leaking;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntConsumer;
import org.heapsampler.trials.support.Traffic;

/** Each view subscribes with one method reference and unsubscribes with another, unequal one. */
final class Listeners {
  static final class Theme {
    // holder: Theme\.listeners
    final List<IntConsumer> listeners = new CopyOnWriteArrayList<>();
  }

  static final class View {
    final int[] pixels = new int[160 * 120]; // leak

    void repaint(int colour) {
      Arrays.fill(pixels, colour);
    }
  }

  static final Theme theme = new Theme();

  public static void main(String[] args) {
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      View view = new View();
      theme.listeners.add(view::repaint);
      view.repaint(traffic.tick());
      IntConsumer another = view::repaint;
      theme.listeners.remove(another);
      traffic.leaked(4L * view.pixels.length);
    }
  }
}
