// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.leaking;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.heapsampler.trials.support.Traffic;

/** Each reload of a plugin registers with the host, which so keeps every old class loader. */
final class PluginReload {
  // holder: PluginReload\.drivers
  static final List<Object> drivers = new ArrayList<>();

  /** What each loader defines anew. */
  public static final class Plugin {
    static final List<long[]> tables = new ArrayList<>();

    static {
      for (int i = 0; i < 100; i++) {
        tables.add(new long[1000]); // leak
      }
    }
  }

  static final class PluginLoader extends ClassLoader {
    Class<?> define() throws IOException {
      try (InputStream in = PluginReload.class.getResourceAsStream("PluginReload$Plugin.class")) {
        byte[] code = in.readAllBytes();
        return defineClass(null, code, 0, code.length);
      }
    }
  }

  public static void main(String[] args) throws Exception {
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      if (traffic.tick() % 10 == 0) {
        drivers.add(new PluginLoader().define().getConstructor().newInstance());
        traffic.leaked(800_000);
      }
    }
  }
}
