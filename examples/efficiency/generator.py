def generate(random, size):
    return [[random.randint(-size, size) for _ in range(size)]]


def edge_case():
    return [[]]
