"""Operations on sparse matrices that several methods share."""
