def count_distinct(values: list[int]) -> int:
    return sum(values.index(value) == place for place, value in enumerate(values))
