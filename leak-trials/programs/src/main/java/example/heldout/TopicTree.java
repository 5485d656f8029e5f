// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.heldout;

import java.util.HashMap;
import java.util.Map;
import org.heapsampler.trials.support.Traffic;

/** Unsubscribing from a one-off reply topic leaves its empty branch in the broker's tree. */
final class TopicTree {
  static final class Level {
    final Map<String, Level> children = new HashMap<>(); // leak
    int subscribers;

    Level child(String name) {
      return children.computeIfAbsent(name, _ -> new Level()); // leak
    }
  }

  // holder: TopicTree\.root|Level\.children
  static final Level root = new Level();

  static Level replyTopic(int client, long request) {
    String name = Long.toString(request); // leak
    return root.child("clients").child("client-" + client).child(name).child("reply");
  }

  public static void main(String[] args) {
    long request = 0;
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int client = 0; client < 120; client++) {
        Level topic = replyTopic(client, request++);
        topic.subscribers++;
        topic.subscribers--;
        traffic.leaked(340);
      }
    }
  }
}
