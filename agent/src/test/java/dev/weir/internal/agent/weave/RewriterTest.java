package dev.weir.internal.agent.weave;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.agent.types.ClassFile;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class RewriterTest {
  private final List<Throwable> faults = new ArrayList<>();

  public static class Greeting implements Supplier<String> {
    @Override
    public String get() {
      return "own";
    }
  }

  @Test
  void anExitMayReplaceTheResult() throws Exception {
    assertThat(resultWhenReplacedBy("other")).isEqualTo("other");
    assertThat(faults).isEmpty();
  }

  @Test
  void aReplacementOfAnotherTypeIsAFaultAndTheResultStays() throws Exception {
    assertThat(resultWhenReplacedBy(1)).isEqualTo("own");
    assertThat(faults).singleElement().isInstanceOf(ClassCastException.class);
  }

  /** The class's loader shows no class file, not even of the types in the method's signature. */
  private Object resultWhenReplacedBy(Object replacement) throws Exception {
    Exit exit =
        new Exit() {
          @Override
          public Object returned(Object result) {
            return replacement;
          }
        };
    Bridge.sites = new Advice[] {(self, arguments) -> exit};
    Bridge.faults = faults::add;
    String name = Greeting.class.getName().replace('.', '/');
    byte[] own = ClassFile.read(name, getClass().getClassLoader()).orElseThrow().bytes();
    Class<?> woven =
        new ClassLoader() {
          @Override
          public java.net.URL getResource(String resource) {
            return null;
          }

          Class<?> define() throws Exception {
            Rewriter.Site site =
                new Rewriter.Site("get", "()Ljava/lang/String;", Rewriter.Kind.OBJECT, 0);
            byte[] bytes = new Rewriter().rewrite(new ClassFile(name, this, own), List.of(site));
            return defineClass(null, bytes, 0, bytes.length);
          }
        }.define();
    return ((Supplier<?>) woven.getConstructor().newInstance()).get();
  }
}
