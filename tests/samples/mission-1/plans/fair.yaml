id: fair
layer: true
waveCap: 8
