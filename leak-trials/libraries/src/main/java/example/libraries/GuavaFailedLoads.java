// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.libraries;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import org.heapsampler.trials.support.Traffic;

/** A bounded cache keeps an entry for each computation that throws: google/guava#7975. */
final class GuavaFailedLoads {
  // leaks with: guava-33.4.8-jre
  // fixed in: guava-33.5.0-jre
  // jars: failureaccess-1.0.3
  // holder: GuavaFailedLoads\.accounts|com\.google\.common\.cache\.LocalCache.*
  static final Cache<String, String> accounts = CacheBuilder.newBuilder().maximumSize(100).build();

  @SuppressWarnings("DoNotCallSuggester") // A load that always fails is what causes the leak.
  static String load(String name) {
    throw new IllegalArgumentException("No account " + name); // leak
  }

  public static void main(String[] args) {
    int unknown = 0;
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 60; i++) {
        String name = "user-" + traffic.tick() + "-" + i; // leak
        try {
          accounts.asMap().computeIfAbsent(name, GuavaFailedLoads::load); // leak
        } catch (IllegalArgumentException e) {
          unknown++;
          traffic.leaked(1000);
        }
      }
    }
    System.out.println(unknown + " unknown accounts");
  }
}
