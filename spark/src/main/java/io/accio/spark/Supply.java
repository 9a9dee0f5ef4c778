package io.accio.spark;

import java.io.Serializable;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;

/** Where the tasks of a scan get a pushdown's rows. */
sealed interface Supply extends Serializable permits Supply.Direct, KeptRows.Selection {
  int partitions();

  /** Called on an executor. */
  Batches open(int partition, BufferAllocator allocator);

  /** From the source, each time that they are needed. */
  record Direct(List<ReadOrder> orders) implements Supply {
    @Override
    public int partitions() {
      return orders.size();
    }

    @Override
    public Batches open(int partition, BufferAllocator allocator) {
      return new SourceRead(orders.get(partition), allocator);
    }
  }
}
