def count_distinct(values: list[int]) -> int:
    return len(set(values))
