// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;

/**
 * Picks, from a path from the roots, the field that a person would fix: the one that owns the
 * collection in which the objects pile up.
 *
 * <p>A path may lead through several collections: {@code Registry.services}, then {@code
 * Bus.listeners}, then {@code Listener.history}. The innermost is taken, unless it has many {@link
 * Owners}: then it is the listeners that pile up, not their histories.
 */
final class Holders {
  private static final List<String> WEAKER_LINKS = List.of(HeapPath.SOFT_REFERENCE, "[finalizer]");
  private static final String SHUTDOWN_HOOKS = "java.lang.ApplicationShutdownHooks.hooks";
  private static final String THREAD_REGISTRY = "jdk.internal.vm.ThreadContainers";
  private static final Set<String> TASK_QUEUES =
      Set.of("java.util.concurrent.ThreadPoolExecutor.workQueue", "java.util.TimerThread.queue");

  /**
   * The holder on one path.
   *
   * @param index of its element
   * @param piling what there are more and more of, where that is the thing to fix: "threads"
   */
  record Choice(String name, HeapPath path, int index, Optional<String> piling) {}

  private final Application application;
  private final Owners owners;
  private final Map<String, Choice> choiceByPath = new HashMap<>();

  /** Takes the recording's earlier profiles, oldest first. */
  Holders(Profile profile, Application application, List<Profile> earlier) {
    this.application = application;
    this.owners = new Owners(profile, earlier);
  }

  static boolean hasPaths(Profile profile) {
    return profile.comment("paths").isPresent();
  }

  String holderOf(Row row) {
    return choiceFor(row).map(Choice::name).orElse("[no path]");
  }

  Optional<Choice> choiceFor(Row row) {
    return row.path()
        .map(text -> choiceByPath.computeIfAbsent(text, unused -> choose(HeapPath.of(row))));
  }

  private Choice choose(HeapPath path) {
    int innermost = innermostField(path);
    int owner = innermost;
    while (owner > 0 && owners.areMany(path, owner)) {
      owner = ownerOfCollectionAround(path, owner);
    }
    int index = nameable(path, owner, application);
    boolean areThreads = path.isThread(index) && owners.areMany(path, index);
    String name = areThreads ? path.kind(index) : path.field(index);

    return new Choice(
        name + weakness(path),
        path,
        index,
        areThreads ? Optional.of("threads") : piling(path, owner, innermost));
  }

  /** Returns what follows a holder's name if it does not hold strongly. */
  static String weakness(HeapPath path) {
    for (String link : WEAKER_LINKS) {
      if (path.elements().contains(link)) {
        return " " + link;
      }
    }
    return "";
  }

  /** The JDK's own links at the end, as from a string to its bytes, belong to the field before. */
  static int innermostField(HeapPath path) {
    int field = path.length() - 1;
    while (field > 0 && (path.isStructure(field) || isInsideValue(path, field))) {
      field--;
    }
    return field;
  }

  private static boolean isInsideValue(HeapPath path, int index) {
    String link = path.field(index);
    return (link.startsWith("[") || Names.isJdk(link))
        && !path.isThreadLocal(index)
        && !path.ownsStructure(index);
  }

  /** Gives the root if no collection is around the field. */
  private static int ownerOfCollectionAround(HeapPath path, int field) {
    int owner = field - 1;
    while (owner > 0 && !(path.ownsStructure(owner) && path.forksBetween(owner, field))) {
      owner--;
    }
    return owner;
  }

  /**
   * A library's collection is best known by the application's field that leads to that one
   * collection, and a pool's by its queue.
   */
  static int nameable(HeapPath path, int owner, Application application) {
    for (int field = owner; field >= 0 && !path.forksBetween(field, owner); field--) {
      if (!path.isStructure(field) && application.has(path.field(field))) {
        return field;
      }
      if (path.isThreadLocal(field)) {
        return owner;
      }
    }
    for (int link = owner + 1; link < path.length() && path.isStructure(link); link++) {
      if (TASK_QUEUES.contains(path.field(link))) {
        return link;
      }
    }
    return owner;
  }

  private static Optional<String> piling(HeapPath path, int owner, int innermost) {
    if (path.field(owner).equals(SHUTDOWN_HOOKS)) {
      return Optional.of("shutdown hooks");
    }
    if (path.field(owner).startsWith(THREAD_REGISTRY)) {
      return Optional.of("threads that never end");
    }
    for (int link = owner + 1; link <= innermost; link++) {
      if (path.entersClasses(link) && path.mayHaveMany(link)) {
        return Optional.of("class loaders");
      }
      if (path.field(link).startsWith("java.lang.Thread.") && path.mayHaveMany(link)) {
        return Optional.of("threads");
      }
    }
    return Optional.empty();
  }
}
