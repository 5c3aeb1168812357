package dev.weir.internal.agent.types;

import static dev.weir.annotation.RateLimit.Algorithm.TOKEN_BUCKET;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.annotation.RateLimit;
import dev.weir.internal.config.annotation.Declaration;
import dev.weir.internal.config.annotation.LimitedMethod;
import dev.weir.internal.config.annotation.ReflectedTypes;
import dev.weir.internal.config.annotation.TypeHierarchy;
import dev.weir.internal.config.annotation.TypeInfo;
import dev.weir.internal.rules.Rules;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Method;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Class files and reflection give the same limits, under the names that are keys in Redis. */
class TypeSourcesTest {
  private static final Rules NO_RULES = new Rules(List.of());

  @Retention(RetentionPolicy.RUNTIME)
  @Repeatable(Audits.class)
  @RateLimit("1/h")
  @Heavy
  @interface Audited {}

  @Retention(RetentionPolicy.RUNTIME)
  @interface Audits {
    Audited[] value();
  }

  @Retention(RetentionPolicy.RUNTIME)
  @RateLimit("2/h")
  @RateLimit(name = "heavy", cost = 3)
  @Audited
  @interface Heavy {}

  @RateLimit("9/h")
  static class Plain {
    public void byClass(int[] sizes, java.util.Map.Entry<String, ?> entry) {}

    void notPublic() {}

    @RateLimit(value = "1/s", key = "", algorithm = TOKEN_BUCKET, burst = 5)
    private static void own() {}

    public void on(java.util.Date day) {}

    public void on(java.sql.Date day) {}

    @Override
    public String toString() {
      return "plain";
    }
  }

  @Test
  void aDefaultNameIsTheMethodsAndOnlyAttributesOtherThanTheDefaultsCount() {
    assertThat(limits(Plain.class))
        .containsExactlyInAnyOrder(
            "Plain#byClass(int[],Map$Entry) {value=9/h}",
            "Plain#own() {algorithm=TOKEN_BUCKET, burst=5, value=1/s}",
            "Plain#on(java.util.Date) {value=9/h}",
            "Plain#on(java.sql.Date) {value=9/h}");
  }

  static class Composed {
    @Audited
    @Audited
    @RateLimit("5/h")
    void all() {}
  }

  @Test
  void ownAnnotationsComeBeforeComposedOnesAndEachOfThoseCountsOnce() {
    assertThat(limits(Composed.class))
        .containsExactly(
            "Composed#all() {value=5/h}",
            "Composed#all()#2 {value=1/h}",
            "Composed#all()#3 {value=2/h}",
            "heavy {cost=3, name=heavy}");
  }

  interface Store<K, V> {
    @RateLimit("1/h")
    <S extends V> S save(K key, S value);

    @RateLimit("2/h")
    void saveAll(V[] values);

    @RateLimit("3/h")
    Object find(K key);

    @RateLimit("4/h")
    void clear();
  }

  abstract static class Numbers<N extends Number> implements Store<Long, N> {
    @Override
    @RateLimit("5/h")
    public void clear() {}
  }

  static class Integers extends Numbers<Integer> {
    @Override
    public <S extends Integer> S save(Long key, S value) {
      return value;
    }

    @Override
    public void saveAll(Integer[] values) {}

    @Override
    public Integer find(Long key) {
      return 0;
    }

    public void find(long overload) {}

    public void find(String overload) {}

    @Override
    public void clear() {}
  }

  @Test
  void theNearestAnnotationIsInheritedThroughGenericsButNotByOverloads() {
    assertThat(limits(Integers.class))
        .containsExactlyInAnyOrder(
            "Store#save(Object,Object) {value=1/h}",
            "Store#saveAll(Object[]) {value=2/h}",
            "Store#find(Object) {value=3/h}",
            "Numbers#clear() {value=5/h}");
  }

  static class Depot<T, U> {
    class Shelf {
      @RateLimit("1/h")
      public void put(T item) {}

      class Box<U> {
        @RateLimit("2/h")
        public void put(T item, U label) {}
      }
    }
  }

  static class Library extends Depot<String, Long> {
    class Books extends Shelf {
      @Override
      public void put(String title) {}

      class Volumes extends Box<Integer> {
        @Override
        public void put(String title, Integer number) {}
      }
    }
  }

  @Test
  void anAnnotationIsInheritedThroughTheTypeVariablesOfOuterClasses() {
    assertThat(limits(Library.Books.class)).containsExactly("Depot$Shelf#put(Object) {value=1/h}");
    assertThat(limits(Library.Books.Volumes.class))
        .containsExactly("Depot$Shelf$Box#put(Object,Object) {value=2/h}");
  }

  @Test
  void reflectionFindsTheSameFromAnInterfacesMethodOrABridge() throws NoSuchMethodException {
    LimitedMethod own =
        ReflectedTypes.limits(
            Integers.class.getMethod("find", Long.class), Integers.class, NO_RULES);

    assertThat(own.limits()).hasSize(1);
    for (Class<?> declaring : List.of(Store.class, Integers.class)) {
      Method method = declaring.getMethod("find", Object.class);
      assertThat(ReflectedTypes.limits(method, Integers.class, NO_RULES)).isEqualTo(own);
    }
  }

  /** The limits of the class's methods, once both sources have agreed on them. */
  private static List<String> limits(Class<?> type) {
    ClassFile file =
        ClassFile.read(type.getName().replace('.', '/'), type.getClassLoader()).orElseThrow();
    TypeHierarchy hierarchy = new PooledTypes().hierarchy(file);
    TypeInfo own = hierarchy.types().get(0);
    List<LimitedMethod> fromFiles =
        own.methods().stream()
            .map(method -> hierarchy.declarations(new Declaration(own, method)))
            .map(declarations -> hierarchy.limits(declarations, NO_RULES))
            .toList();

    assertThat(Stream.of(type.getDeclaredMethods()).filter(method -> !method.isBridge()))
        .map(method -> ReflectedTypes.limits(method, type, NO_RULES))
        .containsExactlyInAnyOrderElementsOf(fromFiles);
    return fromFiles.stream()
        .flatMap(method -> method.limits().stream())
        .map(limit -> limit.name() + " " + new TreeMap<>(limit.attributes().orElseThrow()))
        .map(text -> text.replace(TypeSourcesTest.class.getName() + "$", ""))
        .toList();
  }
}
