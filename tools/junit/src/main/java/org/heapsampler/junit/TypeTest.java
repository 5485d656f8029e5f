// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.junit;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.platform.commons.support.ReflectionSupport;

/** Decides by the name of an object's class whether the object is an instance of a type. */
final class TypeTest implements Predicate<String> {
  private static final String LAMBDA = "$$Lambda";
  private static final Set<String> OBJECT_METHODS = Set.of("equals", "hashCode", "toString");

  private final Class<?> type;
  private final Map<String, Boolean> answers = new HashMap<>();

  TypeTest(Class<?> type) {
    if (type.isPrimitive()) {
      throw new IllegalArgumentException(
          "No object is of type " + type + ". Name its box class or an array type.");
    }
    this.type = type;
  }

  @Override
  public boolean test(String className) {
    return answers.computeIfAbsent(className, this::decide);
  }

  private boolean decide(String className) {
    if (type == Object.class || className.equals(type.getTypeName())) {
      return true;
    }
    Class<?> element = type;
    while (element.isArray()) {
      element = element.getComponentType();
    }
    if (Modifier.isFinal(element.getModifiers())
        || (className.endsWith(LAMBDA) && !mayBeImplementedByLambda())) {
      return false;
    }
    return load(className, Thread.currentThread().getContextClassLoader())
        .or(() -> load(className, type.getClassLoader()))
        .map(type::isAssignableFrom)
        .orElseThrow(
            () ->
                new AssertionError(
                    "Cannot tell whether the block's %s is a %s: no class is found by that name."
                        .formatted(className, type.getTypeName())));
  }

  private boolean mayBeImplementedByLambda() {
    return type.isInterface()
        && Stream.of(type.getMethods())
                .filter(method -> Modifier.isAbstract(method.getModifiers()))
                .map(Method::getName)
                .filter(name -> !OBJECT_METHODS.contains(name))
                .distinct()
                .count()
            <= 1;
  }

  private static Optional<Class<?>> load(String name, @Nullable ClassLoader loader) {
    return ReflectionSupport.tryToLoadClass(
            name, loader == null ? ClassLoader.getSystemClassLoader() : loader)
        .toOptional();
  }
}
