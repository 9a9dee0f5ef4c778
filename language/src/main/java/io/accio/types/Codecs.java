package io.accio.types;

import java.util.Map;

/** The codec of each kind that has one. */
final class Codecs {
  static final Map<Kind, Codec> BY_KIND =
      Map.ofEntries(
          Map.entry(Kind.ROW, new RowCodec()),
          Map.entry(Kind.JSONPATH, new JsonPathCodec()),
          Map.entry(Kind.CITEXT, new CitextCodec()),
          Map.entry(Kind.COLLATED, new CollatedCodec()),
          Map.entry(Kind.RANGE, new RangeCodec()),
          Map.entry(Kind.INET, new InetCodec()),
          Map.entry(Kind.CIDR, new InetCodec()),
          Map.entry(Kind.MACADDR, new MacaddrCodec()),
          Map.entry(Kind.MONEY, new MoneyCodec()),
          Map.entry(Kind.TIMETZ, new TimetzCodec()),
          Map.entry(Kind.BIT, new BitCodec()),
          Map.entry(Kind.VARBIT, new BitCodec()),
          Map.entry(Kind.REG, new RegCodec()),
          Map.entry(Kind.VECTOR, new VectorCodec()),
          Map.entry(Kind.BYTE_CHAR, new ByteCharCodec()));

  private Codecs() {}
}
