package dev.weir.internal.rules.key;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ValuesTest {
  private record Holder(Object held) {}

  @Test
  void anObjectWithoutTextIsRejectedHoweverItIsHeld() {
    Object bare = new Object();
    for (Object value :
        List.of(new Holder(bare), Map.of("user", bare), new Holder(List.of(Optional.of(bare))))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Values.text(value))
          .withMessageContaining("no toString()");
    }
  }

  @Test
  void textThatOnlyLooksLikeAnIdentityIsAKey() {
    assertThat(Values.text(new Holder("java.lang.Object@1b6d3586")))
        .isEqualTo("Holder[held=java.lang.Object@1b6d3586]");
  }
}
