extends: cricut-maker
description: Cricut Explore Air 2, with the 12 x 24 in mat
