// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.heldout;

import java.util.Map;
import java.util.Optional;
import org.heapsampler.trials.support.Traffic;

/** A parallel-capable class loader keeps a lock for every name that a script engine probes. */
final class ClassLoadingLocks {
  static final class ScriptLoader extends ClassLoader {
    static {
      registerAsParallelCapable();
    }

    final Map<String, Class<?>> defined = Map.of("java.lang.String", String.class);

    Optional<Class<?>> probe(String name) {
      synchronized (getClassLoadingLock(name)) { // leak
        return Optional.ofNullable(defined.get(name));
      }
    }
  }

  // holder: ClassLoadingLocks\.loader|ClassLoader\.parallelLockMap
  static final ScriptLoader loader = new ScriptLoader();

  public static void main(String[] args) {
    String[] imports = {"java.lang", "java.util", "java.time", "rules.model", "rules.helpers"};
    long script = 1_000_000;
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 60; i++) {
        script++;
        for (String prefix : imports) {
          String name = prefix + ".GeneratedScript" + script + "$Customizer"; // leak
          if (loader.probe(name).isEmpty()) {
            traffic.leaked(144);
          }
        }
      }
    }
  }
}
