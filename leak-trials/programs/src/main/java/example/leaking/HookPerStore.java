// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.leaking;

import org.heapsampler.trials.support.Traffic;

/** Each temporary store adds a shutdown hook, and closing the store does not remove it. */
final class HookPerStore {
  // holder: java\.lang\.ApplicationShutdownHooks\.hooks
  static final class Store {
    final byte[] pages = new byte[200_000]; // leak
    volatile boolean open = true;

    Store() {
      Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    void close() {
      open = false;
    }
  }

  public static void main(String[] args) {
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      if (traffic.tick() % 3 == 0) {
        Store store = new Store();
        store.close();
        traffic.leaked(store.pages.length);
      }
    }
  }
}
