// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.leaking;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import org.heapsampler.trials.support.Traffic;

/** Sessions end at logout, but a third of the users just close the browser. */
final class SessionTable {
  // holder: SessionTable\.sessions
  static final Map<Integer, Session> sessions = new ConcurrentHashMap<>();

  static final class Session {
    final List<char[]> pages = new ArrayList<>();

    void visit() {
      pages.add(new char[4000]); // leak
    }
  }

  public static void main(String[] args) {
    Random random = new Random(1);
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 8; i++) {
        int user = traffic.tick() * 8 + i;
        Session session = sessions.computeIfAbsent(user, _ -> new Session());
        for (int page = 0; page < 4; page++) {
          session.visit();
        }
        if (random.nextInt(3) > 0) {
          sessions.remove(user);
        } else {
          traffic.leaked(32_000);
        }
      }
    }
  }
}
