package dev.weir.samples.starter.testing;

import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import dev.weir.Weir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.web.servlet.MockMvc;

/**
 * What holds in a {@code @WebMvcTest}, which each version of Spring Boot has in another package.
 */
@ContextConfiguration(classes = Shop.class)
abstract class MvcSlice {
  @Autowired MockMvc mvc;
  @Autowired Weir weir;

  @ParameterizedTest
  @ValueSource(strings = {"/page", "/export"})
  void aLimitRefusesUntilItsCountsAreCleared(String path) throws Exception {
    mvc.perform(get(path)).andExpect(status().isOk());
    mvc.perform(get(path)).andExpect(status().isTooManyRequests());

    weir.clear();

    mvc.perform(get(path)).andExpect(status().isOk());
  }
}
